// What every dashboard has: its variables, and links to the others.
import type { Builder } from '@grafana/grafana-foundation-sdk/cog';
import {
  CustomVariableBuilder,
  DashboardBuilder,
  DashboardCursorSync,
  DashboardLinkBuilder,
  DashboardLinkType,
  type Panel,
  QueryVariableBuilder,
  type VariableModel,
  VariableRefresh,
} from '@grafana/grafana-foundation-sdk/dashboard';
import { DATABASE } from './panels.js';

export interface Page {
  title: string;
  /** The period at first, such as `30d`. */
  last: string;
  variables: Builder<VariableModel>[];
  panels: Builder<Panel>[];
}

/** The first value is the default. */
export function choice(name: string, label: string, values: [string, ...string[]]): CustomVariableBuilder {
  const [first] = values;
  return new CustomVariableBuilder(name)
    .label(label)
    .values(values.join(','))
    .options(values.map((value) => ({ text: value, value, selected: value === first })))
    .current({ text: first, value: first })
    .allowCustomValue(false);
}

/** The query gives `__value` and `__text`. */
export const lookup = (name: string, label: string, sql: string): QueryVariableBuilder =>
  new QueryVariableBuilder(name)
    .label(label)
    .datasource(DATABASE)
    .query(sql)
    .refresh(VariableRefresh.OnDashboardLoad)
    .allowCustomValue(false);

/** On every dashboard of a car, so that the choices last from one to the next. */
export const CAR_AND_UNITS = [
  lookup(
    'car',
    'Car',
    'select id::text as __value, coalesce(name, vin) as __text from reporting.vehicles order by id',
  ),
  choice('distance', 'Distance', ['km', 'mi']),
  choice('degrees', 'Temperature', ['C', 'F']),
];

const OTHERS = new DashboardLinkBuilder('Voltrail')
  .type(DashboardLinkType.Dashboards)
  .tags(['voltrail'])
  .includeVars(true)
  .build();

export function printDashboard(name: string, { title, last, variables, panels }: Page): string {
  const dashboard = new DashboardBuilder(title)
    .uid(`voltrail-${name}`)
    .description(`Generated from deploy/grafana/src/${name}.ts by \`npm run codegen\`. Edit a copy.`)
    .tags(['voltrail'])
    .time({ from: `now-${last}`, to: 'now' })
    .tooltip(DashboardCursorSync.Crosshair)
    .variables(variables)
    // The builder would put the links into a menu.
    .link({ build: () => ({ ...OTHERS, placement: undefined }) });
  for (const [index, panel] of panels.entries())
    dashboard.withPanel({ build: () => ({ ...panel.build(), id: index + 1 }) });
  return JSON.stringify(dashboard.build(), null, 2);
}
