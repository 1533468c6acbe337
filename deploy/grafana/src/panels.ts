// The kinds of panel, each over one SQL query. A column's name is its label, unit included.
import * as barchart from '@grafana/grafana-foundation-sdk/barchart';
import type { Builder, Dataquery } from '@grafana/grafana-foundation-sdk/cog';
import * as common from '@grafana/grafana-foundation-sdk/common';
import {
  FieldColorBuilder,
  FieldColorModeId,
  MappingType,
  type PanelBuilder,
} from '@grafana/grafana-foundation-sdk/dashboard';
import * as geomap from '@grafana/grafana-foundation-sdk/geomap';
import * as stat from '@grafana/grafana-foundation-sdk/stat';
import * as statetimeline from '@grafana/grafana-foundation-sdk/statetimeline';
import * as tables from '@grafana/grafana-foundation-sdk/table';
import * as timeseries from '@grafana/grafana-foundation-sdk/timeseries';
import * as trend from '@grafana/grafana-foundation-sdk/trend';

export const DATABASE = { type: 'grafana-postgresql-datasource', uid: 'voltrail' };

export const legend = (): common.VizLegendOptionsBuilder =>
  new common.VizLegendOptionsBuilder().showLegend(true);
export const palette = (): FieldColorBuilder => new FieldColorBuilder().mode(FieldColorModeId.PaletteClassic);

/** The SDK has no builder for a PostgreSQL query. */
function query(sql: string): Builder<Dataquery> {
  const rawSql = sql.trim().replace(/\n +/g, '\n');
  const target = { refId: 'A', editorMode: 'code', format: 'table', rawQuery: true, rawSql };
  return { build: () => ({ ...target, _implementsDataqueryVariant() {} }) };
}

type Common = 'title' | 'datasource' | 'withTarget' | 'span' | 'height';
type AnyPanel = { [Method in Common]: (...args: Parameters<PanelBuilder[Method]>) => AnyPanel };

/** Half a row wide, unless the caller says otherwise. */
function over<Panel extends AnyPanel>(panel: Panel, title: string, sql: string): Panel {
  panel.title(title).datasource(DATABASE).withTarget(query(sql)).span(12).height(9);
  return panel;
}

/** One row, with a figure for each column. */
export const figures = (title: string, sql: string): stat.PanelBuilder =>
  over(new stat.PanelBuilder(), title, sql)
    .span(24)
    .height(4)
    .noValue('Unknown')
    .colorMode(common.BigValueColorMode.None)
    .graphMode(common.BigValueGraphMode.None)
    .textMode(common.BigValueTextMode.ValueAndName)
    .reduceOptions(new common.ReduceDataOptionsBuilder().calcs(['lastNotNull']).fields('/.*/'));

export const table = (title: string, sql: string): tables.PanelBuilder =>
  over(new tables.PanelBuilder(), title, sql).overrideByRegexp('/^Cost/', [{ id: 'decimals', value: 2 }]);

const overTime = (title: string, sql: string): timeseries.PanelBuilder =>
  over(new timeseries.PanelBuilder(), title, sql).legend(legend()).colorScheme(palette());

/** A car sends only changes, so each reading holds until the next. */
export const steps = (title: string, sql: string): timeseries.PanelBuilder =>
  overTime(title, sql).interval('1m').lineInterpolation(common.LineInterpolation.StepAfter).spanNulls(true);

export const points = (title: string, sql: string): timeseries.PanelBuilder =>
  overTime(title, sql).drawStyle(common.GraphDrawStyle.Points).pointSize(6);

export const dailyBars = (title: string, sql: string): timeseries.PanelBuilder =>
  overTime(title, sql)
    .drawStyle(common.GraphDrawStyle.Bars)
    .barAlignment(common.BarAlignment.After)
    .fillOpacity(80)
    .axisSoftMin(0)
    .stacking(new common.StackingConfigBuilder().mode(common.StackingMode.Normal));

/** Bars that are named by the first column, a text. */
export const bars = (title: string, sql: string): barchart.PanelBuilder =>
  over(new barchart.PanelBuilder(), title, sql).legend(legend()).colorScheme(palette()).axisSoftMin(0);

/** Steps over the column `Minute`, whatever the dashboard's period. */
export const byMinute = (title: string, sql: string): trend.PanelBuilder =>
  over(new trend.PanelBuilder(), title, sql)
    .xField('Minute')
    .legend(legend())
    .colorScheme(palette())
    .lineInterpolation(common.LineInterpolation.StepAfter)
    .spanNulls(true);

/** Bands of the column `State`, each from its `time` until the next. */
export function bands(
  title: string,
  sql: string,
  colors: Record<string, string>,
): statetimeline.PanelBuilder {
  const options = Object.fromEntries(Object.entries(colors).map(([state, color]) => [state, { color }]));
  return over(new statetimeline.PanelBuilder(), title, sql)
    .span(24)
    .height(5)
    .legend(legend())
    .colorScheme(palette())
    .showValue(common.VisibilityMode.Never)
    .mappings([{ type: MappingType.ValueToText, options }]);
}

/** The columns `latitude` and `longitude`, as dots or as one line. */
export function map(title: string, type: 'markers' | 'route', sql: string): geomap.PanelBuilder {
  const location = new common.FrameGeometrySourceBuilder()
    .mode(common.FrameGeometrySourceMode.Coords)
    .latitude('latitude')
    .longitude('longitude');
  const style = { color: { fixed: 'blue' }, size: { fixed: 4 }, opacity: 0.8 };
  const layer = new common.MapLayerOptionsBuilder().type(type).name(title).location(location).tooltip(true);
  return over(new geomap.PanelBuilder(), title, sql)
    .view(new geomap.MapViewConfigBuilder().id('fit').zoom(15).padding(10))
    .basemap(new common.MapLayerOptionsBuilder().type('default').name('Map'))
    .controls(new geomap.ControlsOptionsBuilder().showZoom(true).showAttribution(true))
    .tooltip(new geomap.TooltipOptionsBuilder().mode(geomap.TooltipMode.Details))
    .layers([layer.config({ style, showLegend: false })]);
}
