import uPlot from 'uplot';
import { heldIndex, stepPaths } from './steps';

export interface Layout {
  series: { label: string; unit: string; digits?: number }[];
  xLabel?: string;
  bars?: boolean;
  per?: 'day' | 'month';
  steps?: boolean;
  sync?: string;
  height: number;
  dark: boolean;
  timezone: string;
}

const LIGHT = ['#0b8573', '#e8590c', '#1971c2', '#9c36b5', '#c2255c', '#5c940d'];
const DARK = ['#38d9a9', '#ffa94d', '#4dabf7', '#da77f2', '#f783ac', '#a9e34b'];
const DAY_SECONDS = 86_400;
const number = new Intl.NumberFormat(undefined, { maximumFractionDigits: 3 });

function timeTicks(timeZone: string): uPlot.Axis.Values {
  const day = new Intl.DateTimeFormat(undefined, { timeZone, month: 'short', day: 'numeric' });
  const month = new Intl.DateTimeFormat(undefined, { timeZone, month: 'short', year: 'numeric' });
  return (_plot, ticks, _axis, _space, step) => {
    if (step >= DAY_SECONDS)
      return ticks.map((at) => (step >= 28 * DAY_SECONDS ? month : day).format(at * 1000));
    const time = new Intl.DateTimeFormat(undefined, { timeZone, timeStyle: step < 60 ? 'medium' : 'short' });
    const days = ticks.map((at) => day.format(at * 1000));
    return ticks.map(
      (at, index) => time.format(at * 1000) + (days[index] === days[index - 1] ? '' : `\n${days[index]}`),
    );
  };
}

/** Ticks under the days or months themselves, as many as there is room for. */
function periodTicks(per: 'day' | 'month', timeZone: string): uPlot.Axis {
  const name = (options: Intl.DateTimeFormatOptions) =>
    new Intl.DateTimeFormat(undefined, { timeZone, ...options });
  return {
    size: 30,
    grid: { show: false },
    splits: (plot, _axis, min, max) => {
      const xs = Array.from(plot.data[0]).filter((x) => x >= min && x <= max);
      const room = per === 'day' && xs.length <= 7 ? 30 : 56;
      const every = Math.ceil((xs.length * room) / (plot.bbox.width / uPlot.pxRatio));
      return xs.filter((_x, index) => index % every === 0);
    },
    values: (plot, ticks) => {
      const xs = plot.data[0];
      const days = ((xs[xs.length - 1] ?? 0) - (xs[0] ?? 0)) / DAY_SECONDS;
      const month = name({ month: 'short', year: days > 350 ? 'numeric' : undefined });
      const day = name(days < 7 ? { weekday: 'short' } : { month: 'short', day: 'numeric' });
      return ticks.map((at) => (per === 'month' ? month : day).format(at * 1000));
    },
  };
}

/** Several series stand side by side within each step of x. */
function barPaths(position: number, count: number): uPlot.Series.PathBuilder | undefined {
  if (count === 1) return uPlot.paths.bars?.({ size: [0.7, 48] });
  const width = (plot: uPlot): number => {
    const xs = Array.from(plot.data[0]);
    const gaps = xs
      .slice(1)
      .map((x, index) => x - (xs[index] ?? x))
      .filter((gap) => gap > 0);
    return ((gaps.length ? Math.min(...gaps) : 1) * 0.8) / count;
  };
  return uPlot.paths.bars?.({
    disp: {
      x0: {
        unit: 1,
        values: (plot) => {
          const shift = (position - count / 2) * width(plot);
          return Array.from(plot.data[0], (x) => x + shift);
        },
      },
      size: { unit: 1, values: (plot) => [width(plot)] },
    },
  });
}

const WEEK_S = 7 * 86_400;

/** Leaves half a step at each end, so that the outer bars are whole. */
const paddedRange: uPlot.Range.Function = (plot, min, max) => {
  const xs = plot.data[0];
  const [first = min, last = max] = [xs[0], xs[xs.length - 1]];
  const pad = xs.length > 1 ? (last - first) / (xs.length - 1) / 2 : plot.scales.x?.time ? WEEK_S : 1;
  return [Math.max(min, first) - pad, Math.min(max, last) + pad];
};

export function plotOptions(layout: Layout, width: number): uPlot.Options {
  const { series, xLabel, bars, per, steps, sync, height, dark, timezone } = layout;
  const colours = dark ? DARK : LIGHT;
  const grid = { stroke: dark ? '#ffffff1a' : '#00000014', width: 1 };
  const axis = {
    stroke: dark ? '#c1c2c5' : '#495057',
    grid,
    ticks: { show: false },
    labelSize: 18,
    labelFont: '12px system-ui',
  };
  const units = [...new Set(series.map(({ unit }) => unit))];
  const moment = new Intl.DateTimeFormat(undefined, {
    timeZone: timezone,
    ...(per === 'month'
      ? { month: 'long', year: 'numeric' }
      : { dateStyle: 'medium', timeStyle: bars || per ? undefined : 'medium' }),
  });
  const fromZero: uPlot.Scale = {
    range: (_plot, min, max) => [Math.min(0, min * 1.1), Math.max(0, max * 1.1) || 1],
  };
  // Estimates wobble, and a tight axis would make a cliff of that.
  const roomy: uPlot.Scale = { range: (_plot, min, max) => [min * 0.95, max * 1.05] };
  return {
    width,
    height,
    tzDate: (seconds) => uPlot.tzDate(new Date(seconds * 1000), timezone),
    cursor: {
      y: false,
      ...(steps && { dataIdx: (plot, _column, nearest, at) => heldIndex(plot, nearest, at) }),
      ...(sync && { sync: { key: sync } }),
    },
    scales: {
      x: { time: xLabel === undefined, ...((bars || per) && { range: paddedRange }) },
      ...Object.fromEntries(units.map((unit) => [`y${unit}`, bars ? fromZero : per ? roomy : {}])),
    },
    axes: [
      {
        ...axis,
        space: 64,
        ...(per && periodTicks(per, timezone)),
        ...(xLabel === undefined ? !per && { values: timeTicks(timezone) } : { label: xLabel, size: 30 }),
      },
      ...units.map((unit, index) => ({
        ...axis,
        scale: `y${unit}`,
        label: unit || undefined,
        show: index < 2,
        size: (_plot: uPlot, ticks: string[] | null) =>
          12 + 7 * Math.max(4, ...(ticks ?? []).map((tick) => tick?.length ?? 0)),
        side: index === 0 ? 3 : 1,
        grid: { ...grid, show: index === 0 },
      })),
    ],
    series: [
      {
        label: xLabel ?? (per ? { day: 'Day', month: 'Month' }[per] : 'Time'),
        value: (_plot, x) =>
          x == null ? '–' : xLabel === undefined ? moment.format(x * 1000) : number.format(x),
      },
      ...series.map(({ label, unit, digits = 3 }, index): uPlot.Series => {
        const colour = colours[index % colours.length];
        return {
          label,
          scale: `y${unit}`,
          stroke: colour,
          width: bars ? 0 : steps && series.length > 1 ? 1 : 2,
          fill: bars ? colour : series.length === 1 && !per ? `${colour}1f` : undefined,
          value: (_plot, value) =>
            value == null ? '–' : `${number.format(Number(value.toFixed(digits)) || 0)} ${unit}`,
          ...(per && { points: { show: true, fill: colour } }),
          ...(steps && { paths: stepPaths, points: { show: false } }),
          ...(bars && { paths: barPaths(index, series.length), points: { show: false } }),
        };
      }),
    ],
  };
}
