import { type Field, type Fields, intlOptions } from '../../kit';

export const DRY_RUN = {
  name: 'dry_run',
  label: 'Dry run: read and report, but change nothing',
  type: 'switch',
} as const satisfies Field;

export const CURRENCY = {
  name: 'currency',
  label: 'Currency',
  type: 'currency',
  hint: 'Of costs and prices. Empty means the one in your settings',
} as const satisfies Field;

export function fileFields(current: { timezone?: string }) {
  return [
    {
      name: 'timezone',
      label: 'Time zone',
      type: 'select',
      options: intlOptions('timeZone', current.timezone),
      hint: "For TeslaFi, TeslaLogger and Tessie's lists",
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
    { name: 'vin', label: 'VIN', type: 'text', hint: 'For Tessie, and any file that names no car' },
    CURRENCY,
    DRY_RUN,
  ] as const satisfies Fields;
}
