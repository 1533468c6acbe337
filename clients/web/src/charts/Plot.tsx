import 'uplot/dist/uPlot.min.css';
import './plot.css';
import { useComputedColorScheme } from '@mantine/core';
import { type ReactNode, useEffect, useEffectEvent, useRef } from 'react';
import uPlot from 'uplot';
import { useFormat } from '../kit';
import { type Layout, plotOptions } from './options';
import { pointsOf } from './points';
import type { TimeChartProps } from './TimeChart';

export default function Plot(props: TimeChartProps & { height: number }): ReactNode {
  const { label, x, xLabel, series, bars, per, steps, breaks, span, height, sync, onCursor } = props;
  const format = useFormat();
  const dark = useComputedColorScheme() === 'dark';
  const host = useRef<HTMLElement>(null);
  const plot = useRef<uPlot>(null);

  const place = (at: string | number): number =>
    xLabel === undefined ? new Date(at).getTime() / 1000 : Number(at);
  const stretch = ({ from, to }: { from: string; to: string }) => ({ from: place(from), to: place(to) });
  const range = span && stretch(span);
  const points = pointsOf(x.map(place), breaks?.map(stretch), steps ? range?.to : undefined);
  // An empty first point takes the axis back to the start.
  if (range && points[0] && points[0].at > range.from) points.unshift({ at: range.from, index: null });
  const units = series.map(({ quantity }) => quantity && format.unit(quantity));
  const columns = series.map(({ values }, column) =>
    points.map(({ index }) => {
      const value = index === null ? null : (values[index] ?? null);
      const shown = value === null ? null : (units[column]?.fromSi(value) ?? value);
      // An inverse unit, such as mi/kWh, has no figure for zero.
      return Number.isFinite(shown) ? shown : null;
    }),
  );
  const named = series.map(({ label, unit }, column) => ({
    label,
    unit: units[column]?.label ?? unit ?? '',
    digits: units[column]?.digits,
  }));

  // Compared as text: callers pass fresh arrays on each render, which must not reset the zoom or cursor.
  const layout = JSON.stringify({
    series: named,
    xLabel,
    bars,
    per,
    steps,
    sync,
    height,
    dark,
    timezone: format.timezone,
  } satisfies Layout);
  const data = JSON.stringify([points.map(({ at }) => at), ...columns]);
  const currentData = useEffectEvent((): uPlot.AlignedData => JSON.parse(data));
  const reportCursor = useEffectEvent(({ cursor }: uPlot) =>
    onCursor?.(points[cursor.idxs?.[0] ?? -1]?.index ?? null),
  );

  useEffect(() => {
    const element = host.current;
    if (!element) return;
    const options = plotOptions(JSON.parse(layout), element.clientWidth);
    const chart = new uPlot(
      { ...options, hooks: { setCursor: [(self) => reportCursor(self)] } },
      currentData(),
      element,
    );
    plot.current = chart;
    const observer = new ResizeObserver(() => {
      const width = element.clientWidth;
      if (width > 0 && width !== chart.width) chart.setSize({ width, height: options.height });
    });
    observer.observe(element);
    return () => {
      observer.disconnect();
      chart.destroy();
    };
  }, [layout]);
  useEffect(() => plot.current?.setData(JSON.parse(data)), [data]);

  const pointed =
    props.cursor == null ? props.cursor : points.find(({ index }) => index === props.cursor)?.at;
  useEffect(() => {
    const chart = plot.current;
    if (!chart || pointed === undefined) return;
    chart.setCursor({ left: pointed === null ? -10 : chart.valToPos(pointed, 'x'), top: 0 }, false);
  }, [pointed]);

  return (
    <figure ref={host} aria-label={label} style={{ margin: 0, contain: 'inline-size', overflow: 'hidden' }} />
  );
}
