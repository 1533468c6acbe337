// The one dashboard over Prometheus, which scrapes `/metrics`.
import {
  DatasourceVariableBuilder,
  QueryVariableBuilder,
  VariableRefresh,
} from '@grafana/grafana-foundation-sdk/dashboard';
import { DataqueryBuilder } from '@grafana/grafana-foundation-sdk/prometheus';
import { PanelBuilder } from '@grafana/grafana-foundation-sdk/timeseries';
import type { Page } from './dashboard.js';
import { legend, palette } from './panels.js';
import { variable } from './sql.js';

const PROMETHEUS = { type: 'prometheus', uid: variable('prometheus') };
const REQUESTS = 'voltrail_http_request_duration_seconds';

const now = (metric: string): string => `${metric}{job="$job"}`;
const rate = (metric: string): string => `rate(${now(metric)}[$__rate_interval])`;

/** `series` has an expression for each legend. */
function chart(title: string, unit: string, series: Record<string, string>): PanelBuilder {
  const targets = Object.entries(series).map(([name, expr], index) =>
    new DataqueryBuilder()
      .refId(String.fromCharCode(65 + index))
      .expr(expr)
      .legendFormat(name)
      .range(),
  );
  return new PanelBuilder()
    .title(title)
    .datasource(PROMETHEUS)
    .targets(targets)
    .unit(unit)
    .min(0)
    .legend(legend())
    .colorScheme(palette())
    .span(8)
    .height(8);
}

export const server: Page = {
  title: 'Server',
  last: '6h',
  variables: [
    new DatasourceVariableBuilder('prometheus').label('Prometheus').type('prometheus'),
    new QueryVariableBuilder('job')
      .label('Job')
      .datasource(PROMETHEUS)
      .query('label_values(voltrail_vehicles_waiting, job)')
      .refresh(VariableRefresh.OnTimeRangeChanged),
  ],
  panels: [
    chart('Signals', 'cps', { '{{outcome}}': `sum by (outcome) (${rate('voltrail_signals_total')})` }),
    chart('Messages refused or lost', 'cps', {
      '{{code}}': `sum by (code) (${rate('voltrail_dead_letters_total')})`,
      // Every replica reports the one broker's count.
      'Dropped by the broker': `max(${rate('voltrail_mqtt_broker_dropped_total')})`,
    }),
    chart('Cars whose history lags', 'none', { '{{instance}}': now('voltrail_vehicles_waiting') }),
    chart('Open connections', 'none', {
      Cars: `sum(${now('voltrail_stream_connections')})`,
      Subscriptions: `sum(${now('voltrail_subscribers')})`,
    }),
    chart("The cars' stream", 'cps', {
      Frames: `sum(${rate('voltrail_stream_frames_total')})`,
      Pauses: `sum(${rate('voltrail_stream_pauses_total')})`,
    }),
    chart('Callers turned from the stream', 'cps', {
      '{{reason}}': `sum by (reason) (${rate('voltrail_stream_refusals_total')})`,
    }),
    chart('Requests by status', 'reqps', {
      '{{status}}': `sum by (status) (${rate(`${REQUESTS}_count`)})`,
    }).span(12),
    chart('Time to answer, 95th percentile', 's', {
      '{{route}}': `histogram_quantile(0.95, sum by (le, route) (${rate(`${REQUESTS}_bucket`)})) > 0`,
    }).span(12),
    chart('Processor, of one core', 'percentunit', { '{{instance}}': rate('process_cpu_seconds_total') }),
    chart('Memory', 'bytes', { '{{instance}}': now('process_resident_memory_bytes') }),
    chart('Event loop delay, 99th percentile', 's', {
      '{{instance}}': now('nodejs_eventloop_lag_p99_seconds'),
    }),
  ],
};
