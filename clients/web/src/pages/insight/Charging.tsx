import { Stack, Text } from '@mantine/core';
import type { Statistics } from '@voltrail/client';
import { Bars } from '../../charts';
import { Loaded, Panel, useApi, useFormat } from '../../kit';
import { knownBars } from './knownBars';
import { Note } from './Note';
import { PetrolPrice } from './PetrolPrice';
import type { Scope } from './VehiclePage';

const CHARGERS = { ac: 'AC', dc: 'DC', unknown: 'Not known' };

export function Chargers({ stats: { chargers, ledger } }: { stats: Statistics }) {
  const format = useFormat();
  return (
    <Panel title="AC and DC">
      <Bars
        label="Energy by kind of charger"
        items={chargers.map(({ charger_type, charge_count, duration_s, energy_added_wh }) => ({
          label: CHARGERS[charger_type ?? 'unknown'],
          note: `${format.count(charge_count, 'charge')} · ${format.duration(duration_s)}`,
          value: energy_added_wh,
          text: format.energy(energy_added_wh),
        }))}
      />
      {Boolean(ledger?.charging_loss_wh) && (
        <Note>
          Another {format.energy(ledger?.charging_loss_wh)} was drawn but never reached the battery.
        </Note>
      )}
    </Panel>
  );
}

export function Petrol({ scope, stats }: { scope: Partial<Scope>; stats: Statistics }) {
  const format = useFormat();
  const spent = stats.costs;
  const priced = useApi('gasPrice.status', {}).data?.current_price != null;
  const query = useApi('gasPrice.savings', scope);
  return (
    <Panel title="Against a petrol car">
      <Loaded query={query}>
        {({ savings, drives, uncompared_drives }) => (
          <>
            {savings.map(({ currency, saved, distance_m, petrol_cost, electricity_cost }) => (
              <Stack key={currency} gap="xs">
                <Text>
                  <b>{format.money(Math.abs(saved), currency)}</b> {saved < 0 ? 'more' : 'saved'} over{' '}
                  {format.distance(distance_m)}
                </Text>
                <Bars
                  label={`Cost of these drives in ${currency}`}
                  items={knownBars(
                    { Petrol: petrol_cost, 'Electricity for these drives': electricity_cost },
                    (cost) => format.money(cost, currency),
                  )}
                />
              </Stack>
            ))}
            {savings.length > 0 && (
              <Note>
                The electricity is only what the drives used, at the price of the charge before each, or else
                your own.
                {spent.length > 0 &&
                  ` The ${format.costs(spent)} spent on charging also paid for parking and for what is still in the battery, and not for what was charged earlier.`}
              </Note>
            )}
            {priced && drives - uncompared_drives < stats.drive_count && (
              <Note>
                Left out: {format.number(stats.drive_count - drives + uncompared_drives)} of{' '}
                {format.count(stats.drive_count, 'drive')}. A drive needs its end, its energy, and a petrol
                and an electricity price in one currency.
              </Note>
            )}
          </>
        )}
      </Loaded>
      <PetrolPrice />
    </Panel>
  );
}
