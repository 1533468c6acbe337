import './prices.css';
import { Text, VisuallyHidden } from '@mantine/core';
import { useElementSize } from '@mantine/hooks';
import { type PointerEvent, type ReactNode, useId, useMemo, useState } from 'react';
import { type Format, useFormat, useNow } from '../kit';
import type { Stretch } from './points';
import { holesIn, hourTicks, type PriceStep, priceTicks } from './price-scale';

interface Period {
  start: string;
  end: string;
}

interface Props {
  /** In order. A null price, and a time that none covers, is unknown. */
  prices: readonly (Period & { price_per_kwh: number | null })[];
  currency: string | null;
  /** When the car charges. */
  windows?: readonly Period[];
  readyBy?: string | null;
}

const TICK_ROOM_PX = 52;
const DEADLINE_LABEL_PX = 125;
const LABELLED_HOLE_PX = 64;

const stretchOf = ({ start, end }: Period): Stretch => ({ from: Date.parse(start), to: Date.parse(end) });
const holds = ({ from, to }: Stretch, at: number): boolean => from <= at && at < to;
const iso = (at: number): string => new Date(at).toISOString();

/** What the picture shows, for those who cannot see it. */
function describe(steps: PriceStep[], holes: Stretch[], props: Props, format: Format): string {
  const during = ({ from, to }: Stretch) => `from ${format.dayTime(iso(from))} to ${format.dayTime(iso(to))}`;
  const priced = (step: PriceStep) => `${format.price(step.price, props.currency)} per kWh, ${during(step)}`;
  const byPrice = [...steps].sort((a, b) => a.price - b.price);
  const [lowest, highest] = [byPrice[0], byPrice.at(-1)];
  return [
    lowest && `The lowest price is ${priced(lowest)}.`,
    highest && `The highest is ${priced(highest)}.`,
    ...holes.map((hole) => `No price is known ${during(hole)}.`),
    ...(props.windows ?? []).map((window) => `Charging ${during(stretchOf(window))}.`),
    props.readyBy && `Ready by ${format.dayTime(props.readyBy)}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

/** Prices as steps over time, in colour where the car charges. */
export function PriceChart(props: Props): ReactNode {
  const { prices, currency, readyBy } = props;
  const format = useFormat();
  const now = useNow();
  const clip = useId();
  const { ref, width } = useElementSize();
  const [cursor, setCursor] = useState<number | null>(null);

  const windows = (props.windows ?? []).map(stretchOf);
  const deadline = readyBy ? Date.parse(readyBy) : undefined;
  const stretches = [...prices.map(stretchOf), ...windows];
  const from = Math.min(...stretches.map((stretch) => stretch.from));
  const to = Math.max(...stretches.map((stretch) => stretch.to), deadline ?? -Infinity);
  const room = Math.floor(width / TICK_ROOM_PX);
  const hours = useMemo(
    () => (to > from && room > 0 ? hourTicks({ from, to }, format.timezone, room) : []),
    [from, to, format.timezone, room],
  );
  if (!(to > from)) {
    return (
      <Text c="dimmed" size="sm" ta="center" py="xl">
        No prices for this time.
      </Text>
    );
  }

  const steps = prices.flatMap(({ price_per_kwh: price, ...period }) =>
    price === null ? [] : { ...stretchOf(period), price },
  );
  const holes = holesIn(steps, { from, to });
  const levels = steps.length > 0 ? priceTicks(steps.map(({ price }) => price)) : [];
  const [low = 0, high = 1] = [levels[0], levels.at(-1)];
  // Both in percent of the plot.
  const x = (at: number): number => (100 * (at - from)) / (to - from);
  const y = (price: number): number => (100 * (high - price)) / (high - low);
  const column = (part: Stretch): string => `M${x(part.from)} 0H${x(part.to)}V100H${x(part.from)}z`;
  const area = steps
    .map((step) => `M${x(step.from)} ${y(0)}V${y(step.price)}H${x(step.to)}V${y(0)}z`)
    .join('');
  const line = steps
    .map((step, index) => {
      const joins = steps[index - 1]?.to === step.from;
      return `${joins ? 'L' : 'M'}${x(step.from)} ${y(step.price)}H${x(step.to)}`;
    })
    .join('');
  const charging = windows.map(column).join('');

  const shown = cursor ?? now;
  const step = steps.find((one) => holds(one, shown));
  const mark = (at: number, name: string, side: 'left' | 'right'): ReactNode => (
    <span className="price-mark" style={{ left: `${x(at)}%` }} data-side={side}>
      <span>{name}</span>
    </span>
  );
  const sideOf = (at: number) => (((100 - x(at)) * width) / 100 < DEADLINE_LABEL_PX ? 'left' : 'right');
  function point({ clientX, currentTarget }: PointerEvent): void {
    const box = currentTarget.getBoundingClientRect();
    setCursor(Math.max(from, Math.min(to - 1, from + ((clientX - box.left) / box.width) * (to - from))));
  }

  return (
    <figure className="price-chart" aria-label="Electricity prices">
      <VisuallyHidden component="figcaption">{describe(steps, holes, props, format)}</VisuallyHidden>
      <p className="price-reading">
        {step && (
          <>
            <b>{format.price(step.price, currency)}</b> per kWh{' '}
            {cursor === null ? 'now' : `· ${format.dayTime(iso(step.from))} to ${format.time(iso(step.to))}`}
          </>
        )}
        {!step && cursor !== null && `No price for ${format.dayTime(iso(cursor))}`}
        {windows.length > 0 && cursor === null && <span className="price-key">Charging</span>}
      </p>
      <div className="price-levels" aria-hidden>
        {levels.map((level) => (
          <span key={level}>{format.price(level, currency)}</span>
        ))}
      </div>
      <div
        ref={ref}
        className="price-plot"
        aria-hidden
        onPointerDown={point}
        onPointerMove={point}
        // A finger hides what it points at, so its reading stays when it lifts.
        onPointerLeave={({ pointerType }) => pointerType === 'mouse' && setCursor(null)}
        onPointerCancel={() => setCursor(null)}
      >
        {holes.map((hole) => {
          const share = x(hole.to) - x(hole.from);
          return (
            <span
              key={hole.from}
              className="price-hole"
              style={{ left: `${x(hole.from)}%`, width: `${share}%` }}
            >
              {(share * width) / 100 >= LABELLED_HOLE_PX && 'No price'}
            </span>
          );
        })}
        <svg aria-hidden="true" viewBox="0 0 100 100" preserveAspectRatio="none">
          <clipPath id={clip}>
            <path d={charging} />
          </clipPath>
          <path className="price-grid" d={levels.map((level) => `M0 ${y(level)}H100`).join('')} />
          <path className="price-window" d={charging} />
          <path className="price-area" d={area} />
          <path className="price-area" d={area} clipPath={`url(#${clip})`} data-charging />
          <path className="price-line" d={line} />
          {cursor !== null && <path className="price-line" d={`M${x(cursor)} 0V100`} />}
        </svg>
        {holds({ from, to }, now) && mark(now, 'Now', 'left')}
        {deadline !== undefined &&
          deadline >= from &&
          mark(deadline, `Ready by ${format.time(readyBy)}`, sideOf(deadline))}
        {hours.map(({ at, isMidnight }) => (
          <span key={at} className="price-hour" style={{ left: `${x(at)}%` }}>
            {isMidnight ? <b>{format.weekday(iso(at))}</b> : format.hour(iso(at))}
          </span>
        ))}
      </div>
    </figure>
  );
}
