import type { Field } from '../../kit';

/** The current value is offered even when the browser's list lacks it, as it does UTC. */
function choices(kind: 'timeZone' | 'currency', current: string | undefined) {
  const values = new Set([...(current ? [current] : []), ...Intl.supportedValuesOf(kind)]);
  return [...values].map((value) => ({ value, label: value }));
}

export const DRY_RUN: Field = {
  name: 'dry_run',
  label: 'Dry run: read and report, but change nothing',
  type: 'switch',
};

export function currencyField(current?: string): Field {
  return {
    name: 'currency',
    label: 'Currency',
    type: 'select',
    options: choices('currency', current),
    hint: 'Of costs and prices. Empty means the one in your settings',
  };
}

export function fileFields(current: { timezone?: string; currency?: string }): Field[] {
  return [
    {
      name: 'timezone',
      label: 'Time zone',
      type: 'select',
      options: choices('timeZone', current.timezone),
      hint: 'For TeslaFi: the zone set in that account',
    },
    {
      name: 'date_order',
      label: 'Date order',
      type: 'select',
      options: [
        { value: 'dmy', label: 'Day first: 31/12/2022' },
        { value: 'mdy', label: 'Month first: 12/31/2022' },
      ],
      hint: 'Only needed when the dates read both ways',
    },
    { name: 'vin', label: 'VIN', type: 'text', hint: 'Only needed when the file names no car' },
    currencyField(current.currency),
    DRY_RUN,
  ];
}
