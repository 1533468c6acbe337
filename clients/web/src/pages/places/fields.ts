import { type Fields, type FormValues, type Options, WEEKDAYS } from '../../kit';

const withoutFeed = ({ price_feed_id }: FormValues): boolean => price_feed_id === undefined;

export function geofenceFields(feeds: Options<number>) {
  return [
    { name: 'name', label: 'Name', type: 'text', required: true },
    {
      name: 'price_feed_id',
      label: 'Price of energy',
      type: 'select',
      options: feeds,
      none: 'A fixed price or tariffs',
      hint: 'A feed leaves charges before its first price as they are',
      when: () => feeds.length > 0,
    },
    {
      name: 'cost_per_kwh',
      label: 'Price per kWh',
      type: 'number',
      hint: 'Used when no tariff applies',
      when: withoutFeed,
    },
    {
      name: 'solar_cost_per_kwh',
      label: 'Price of a solar kWh',
      type: 'number',
      hint: 'What exporting it would earn. Empty means the grid’s price',
    },
    { name: 'cost_per_minute', label: 'Price per minute', type: 'number' },
    { name: 'session_fee', label: 'Fee per session', type: 'number', hint: 'Paid once per plug-in' },
    {
      name: 'currency',
      label: 'Currency',
      type: 'currency',
      hint: 'Such as EUR. Empty means your own',
      when: withoutFeed,
    },
  ] as const satisfies Fields;
}

export const TARIFF_FIELDS = [
  { name: 'cost_per_kwh', label: 'Price per kWh', type: 'number', required: true },
  { name: 'start_time', label: 'From', type: 'time' },
  { name: 'end_time', label: 'Until', type: 'time', hint: 'An earlier time means the next day' },
  {
    name: 'weekdays',
    label: 'Days',
    type: 'multi',
    hint: 'Empty means every day',
    options: WEEKDAYS,
  },
  { name: 'valid_from', label: 'First day', type: 'date' },
  { name: 'valid_to', label: 'Last day', type: 'date' },
] as const satisfies Fields;
