import type { ChargingPrice, Statistics } from '@voltrail/client';
import { TimeChart } from '../../charts';
import { Panel, Stats, useFormat, wallClock } from '../../kit';
import { middleOfDay, middleOfMonth } from './calendar';

const perMetre = (whPerKm: number | null): number | null => (whPerKm === null ? null : whPerKm / 1000);

export function Headlines({ stats }: { stats: Statistics }) {
  const format = useFormat();
  const distance = format.unit('distance');
  const inEachCurrency = (rate: (price: ChargingPrice) => number | null, digits?: number): string =>
    stats.prices
      .flatMap((price) => (rate(price) === null ? [] : format.money(rate(price), price.currency, digits)))
      .join(' · ') || '–';
  const priced = stats.prices.reduce((sum, price) => sum + price.charge_count, 0);
  const basis =
    priced > 0 && priced < stats.charge_count && `From ${priced} of ${stats.charge_count} charges`;
  const unseen =
    stats.unseen_distance_m > 0 ? `, and ${format.distance(stats.unseen_distance_m)} unrecorded` : '';
  return (
    <Stats
      items={[
        {
          label: 'Distance',
          value: format.distance(stats.distance_m),
          hint: format.count(stats.drive_count, 'drive') + unseen,
        },
        {
          label: 'Consumption',
          value: format.efficiency(perMetre(stats.efficiency_wh_per_km)),
          hint: `${format.energy(stats.energy_used_wh)} used driving`,
        },
        {
          label: 'Charged',
          value: format.energy(stats.energy_added_wh),
          hint: format.count(stats.charge_count, 'charge'),
        },
        {
          label: 'Spent on charging',
          value: format.costs(stats.costs),
          hint:
            stats.unpriced_charge_count > 0 &&
            `${format.count(stats.unpriced_charge_count, 'charge')} without a cost`,
        },
        {
          label: 'Cost per kWh',
          value: inEachCurrency((price) => price.cost_per_kwh, 3),
          hint: basis || 'Added to the battery',
        },
        {
          label: `Cost per 100 ${distance.label}`,
          value: inEachCurrency(({ cost_per_100km: cost }) => cost && (cost * distance.toSi(1)) / 1000),
          hint:
            basis ||
            (stats.prices.length > 1 ? 'If all were paid in that currency' : 'Spending over distance'),
        },
      ]}
    />
  );
}

export function Trends({ stats: { by, periods } }: { stats: Statistics }) {
  const { timezone } = useFormat();
  const today = wallClock(Date.now(), timezone).slice(0, 10);
  const per = by === 'year' ? 'month' : 'day';
  const x = periods.map(({ date }) =>
    per === 'day' ? middleOfDay(date, timezone) : middleOfMonth(date.slice(0, 7)),
  );
  const distances = periods.map(({ date, distance_m }) => (date > today && !distance_m ? null : distance_m));
  // Averaged by the server in Wh/km, and only then turned into a unit that may be inverse.
  const consumptions = periods.map((part) => perMetre(part.efficiency_wh_per_km));
  return (
    <>
      <Panel title="Distance">
        <TimeChart
          bars
          per={per}
          x={x}
          label={`Distance by ${per}`}
          sync="statistics"
          series={[{ label: 'Distance', quantity: 'distance', values: distances }]}
        />
      </Panel>
      <Panel title="Consumption">
        <TimeChart
          bars
          per={per}
          x={x}
          label={`Consumption by ${per}`}
          sync="statistics"
          series={[{ label: 'Consumption', quantity: 'efficiency', values: consumptions }]}
        />
      </Panel>
    </>
  );
}
