import { Stack, Text } from '@mantine/core';
import type { WhatIf as Comparison, Input, WhatIfMonth } from '@voltrail/client';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import {
  DataTable,
  Empty,
  type Fields,
  Form,
  Loaded,
  type Options,
  Panel,
  Stats,
  shownWhen,
  useApi,
  useFilters,
  useFormat,
  type Values,
} from '../../kit';
import { namedOptions } from '../alerts/form-values';
import { periodName } from '../insight/periods';

type Question = NonNullable<Input<'chargeWhatIf.compare'>>;

function fieldsOf(places: Options<number>, feeds: Options<number>) {
  return [
    { name: 'geofence_id', label: 'Charges at', type: 'select', options: places, none: 'Every place' },
    {
      name: 'price_feed_id',
      label: 'Priced by',
      type: 'select',
      options: feeds,
      none: 'A tariff that I type',
    },
    ...shownWhen(({ price_feed_id }) => price_feed_id === undefined, [
      { name: 'cost_per_kwh', label: 'Price per kWh', type: 'number', required: true },
      { name: 'off_peak', label: 'Off-peak price, if it has one', type: 'number' },
      ...shownWhen(({ off_peak }) => off_peak !== undefined, [
        { name: 'start_time', label: 'Off-peak from', type: 'time', required: true },
        { name: 'end_time', label: 'Off-peak until', type: 'time', required: true },
      ] as const),
    ] as const),
  ] as const satisfies Fields;
}

function questionOf(values: Values<ReturnType<typeof fieldsOf>>): Question {
  const { geofence_id, price_feed_id, cost_per_kwh, off_peak, start_time, end_time } = values;
  if (price_feed_id !== undefined) return { geofence_id, price_feed_id };
  if (off_peak !== undefined && start_time === end_time)
    throw new Error('Off-peak must end at another time than it starts');
  const tariffs = off_peak === undefined ? null : [{ cost_per_kwh: off_peak, start_time, end_time }];
  return { geofence_id, pricing: { cost_per_kwh, tariffs } };
}

function Answer({ answer }: { answer: Comparison }): ReactNode {
  const format = useFormat();
  const { currency, charges, charges_left_out, cost_paid, cost_as_charged } = answer;
  const money = (amount: number | null): string => format.money(amount, currency);
  const planned = ({ cost_if_planned, fees_if_planned }: Comparison | WhatIfMonth): number | null =>
    cost_if_planned === null ? null : cost_if_planned + (fees_if_planned ?? 0);
  function difference(cost: number | null): string | undefined {
    if (cost === null || cost_paid === null) return undefined;
    const size = money(Math.abs(cost - cost_paid));
    return size === money(0) ? 'The same' : `${size} ${cost < cost_paid ? 'less' : 'more'}`;
  }
  const fees = answer.fees_if_planned ? `, and include ${money(answer.fees_if_planned)} of Tesla’s fees` : '';
  const leftOut =
    charges_left_out > 0 &&
    `This leaves out ${format.count(charges_left_out, 'charge')} with solar energy, a missing price, or no cost in ${currency}.`;
  if (charges === 0) return <Empty>There are no charges to compare. {leftOut}</Empty>;
  return (
    <>
      <Stats
        items={[
          {
            label: 'You paid',
            value: money(cost_paid),
            hint: `${format.count(charges, 'charge')}, ${format.energy(answer.energy_wh)}`,
          },
          { label: 'Same hours', value: money(cost_as_charged), hint: difference(cost_as_charged) },
          {
            label: 'Cheapest hours',
            value: money(planned(answer)),
            hint: difference(planned(answer)),
          },
        ]}
      />
      <Text size="sm" c="dimmed">
        The cheapest hours lie between plugging in and the next drive{fees}. Only what you paid includes a
        place’s fees per minute or session. Fast charges are not compared. {leftOut}
      </Text>
      <Panel>
        <DataTable
          label="Costs by month"
          rows={answer.months}
          columns={[
            { title: 'Month', cell: ({ month }) => periodName(`${month}-01`, 'month') },
            { title: 'Energy', cell: (row) => format.energy(row.energy_wh), right: true, wide: true },
            { title: 'Paid', cell: (row) => money(row.cost_paid), right: true },
            { title: 'Same hours', cell: (row) => money(row.cost_as_charged), right: true },
            { title: 'Cheapest', cell: (row) => money(planned(row)), right: true },
          ]}
        />
      </Panel>
    </>
  );
}

export function WhatIf(): ReactNode {
  const { vehicleId, period, bar } = useFilters();
  const places = useApi('geofences.list').data;
  const feeds = useApi('priceFeeds.list').data;
  const [question, setQuestion] = useState<Question>();
  const answer = useApi(
    'chargeWhatIf.compare',
    { ...question, ...period, vehicle_id: vehicleId },
    { enabled: question !== undefined },
  );
  // On a phone, the answer begins below the form's button.
  const result = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (question && !answer.isPending) result.current?.scrollIntoView();
  }, [question, answer.isPending]);
  return (
    <>
      <Panel>
        <Text size="sm">See what your past charges would have cost at other prices. Nothing is changed.</Text>
        {bar}
        <Form
          columns={2}
          fields={fieldsOf(namedOptions(places), namedOptions(feeds))}
          initial={{ start_time: '23:00', end_time: '06:00' }}
          submitLabel="Compare"
          onSubmit={async (values) => setQuestion(questionOf(values))}
        />
      </Panel>
      {question && (
        <Stack ref={result} style={{ scrollMarginTop: 64 }}>
          <Loaded query={answer}>{(found) => <Answer answer={found} />}</Loaded>
        </Stack>
      )}
    </>
  );
}
