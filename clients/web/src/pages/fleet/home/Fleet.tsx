import './home.css';
import { Button, Grid, Group, NativeSelect, Stack, Text } from '@mantine/core';
import type { FleetSummary, Input } from '@voltrail/client';
import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import {
  keysOf,
  Loaded,
  Page,
  Panel,
  SearchBox,
  useApi,
  useFormat,
  useMayChange,
  usePaging,
  useParam,
} from '../../../kit';
import { FleetMap } from './FleetMap';
import { REASONS } from './reasons';
import { AttentionRow, CarRow } from './rows';
import { SelectAll, type Selection, SelectionBar, useSelection } from './Selection';
import { type Filter, STATES, useView } from './view';

const PAGING = { size: 25, inUrl: true };
const URGENT = 3;
const STEADY = { keepPrevious: true };

const SORTS: Record<string, { label: string; by: Pick<Input<'vehicles.list'>, 'sort' | 'order'> }> = {
  name: { label: 'By name', by: { sort: 'name' } },
  emptiest: { label: 'Lowest battery', by: { sort: 'battery_level' } },
  fullest: { label: 'Highest battery', by: { sort: 'battery_level', order: 'desc' } },
  odometer: { label: 'Most driven', by: { sort: 'odometer_m', order: 'desc' } },
  seen: { label: 'Seen last', by: { sort: 'last_seen_at', order: 'desc' } },
  silent: { label: 'Longest silent', by: { sort: 'last_seen_at' } },
};

type Choice = { value: string; label: string; count: number; isOn: boolean };

/** The totals, each of which narrows the list to its cars. */
function Totals({
  label,
  choices,
  onChoose,
}: {
  label: string;
  choices: Choice[];
  onChoose: (value: string) => void;
}): ReactNode {
  const format = useFormat();
  return (
    <Group gap={6} role="group" aria-label={label}>
      {choices
        .filter(({ count, isOn }) => count > 0 || isOn)
        .map(({ value, label, count, isOn }) => (
          <Button
            key={value}
            size="xs"
            radius="xl"
            variant={isOn ? 'filled' : 'default'}
            aria-pressed={isOn}
            onClick={() => onChoose(value)}
          >
            {label} {format.number(count, 0)}
          </Button>
        ))}
    </Group>
  );
}

function stateChoices({ count, states, attention }: FleetSummary, filter: Filter): Choice[] {
  return [
    { value: 'all', label: 'All', count, isOn: !filter.state && !filter.attention },
    ...keysOf(STATES).map((value) => ({
      value,
      label: STATES[value],
      count: states[value],
      isOn: filter.state === value,
    })),
    {
      value: 'attention',
      label: 'Needs attention',
      count: attention.any,
      isOn: filter.attention !== undefined,
    },
  ];
}

function reasonChoices({ attention }: FleetSummary, filter: Filter): Choice[] {
  return keysOf(REASONS).map((value) => ({
    value,
    label: REASONS[value],
    count: attention[value],
    isOn: filter.attention === value,
  }));
}

type ListProps = { filter: Filter; selection: Selection | undefined };

function Cars({ filter, selection, sort }: ListProps & { sort: string }): ReactNode {
  const { input, visible, pager } = usePaging({ ...filter, ...SORTS[sort]?.by }, PAGING);
  const cars = useApi('vehicles.list', input, STEADY);
  return (
    <>
      <Loaded query={cars} empty="No car matches.">
        {(rows) => (
          <ul className="car-rows" aria-label="Cars">
            {visible(rows).map((car) => (
              <CarRow key={car.id} car={car} selection={selection} withOdometer={sort === 'odometer'} />
            ))}
          </ul>
        )}
      </Loaded>
      {pager(cars.data)}
    </>
  );
}

function CarsInNeed({ filter, selection }: ListProps): ReactNode {
  const { input, visible, pager } = usePaging(filter, PAGING);
  const cars = useApi('vehicles.attention', input, STEADY);
  return (
    <>
      <Loaded query={cars} empty="No car here needs attention.">
        {(rows) => (
          <ul className="car-rows" aria-label="Cars">
            {visible(rows).map((car) => (
              <AttentionRow key={car.vehicle_id} car={car} selection={selection} />
            ))}
          </ul>
        )}
      </Loaded>
      {pager(cars.data)}
    </>
  );
}

function MostUrgent({ onSeeAll }: { onSeeAll: () => void }): ReactNode {
  const cars = useApi('vehicles.attention', { limit: URGENT }).data;
  if (!cars?.length) return null;
  const seeAll = (
    <Button variant="subtle" size="xs" onClick={onSeeAll}>
      See all
    </Button>
  );
  return (
    <Panel title="Needs attention" actions={seeAll}>
      <ul className="car-rows" aria-label="Needs attention">
        {cars.map((car) => (
          <AttentionRow key={car.vehicle_id} car={car} />
        ))}
      </ul>
    </Panel>
  );
}

export function Fleet(): ReactNode {
  const format = useFormat();
  const { filter, isNarrowed, typed, setTyped, show, area, setArea } = useView();
  const { q, state, attention } = filter;
  const usual = q ? 'match' : 'name';
  const [chosen, setSort] = useParam('sort', usual);
  const sort = Object.hasOwn(SORTS, chosen) ? chosen : usual;
  const totals = useApi('vehicles.summary', { q, ...area }, STEADY).data;
  const count =
    totals && (attention ? totals.attention[attention] : state ? totals.states[state] : totals.count);
  const ticked = useSelection();
  const selection = useMayChange() ? ticked : undefined;
  const sorts = Object.entries(SORTS).map(([value, { label }]) => ({ value, label }));
  return (
    <Page title="Fleet">
      <SearchBox
        label="Search cars"
        placeholder="Name, plate or end of the VIN"
        value={typed}
        onChange={setTyped}
      />
      {totals && <Totals label="Show" choices={stateChoices(totals, filter)} onChoose={show} />}
      <Grid>
        <Grid.Col span={{ base: 12, md: 5 }} order={{ base: isNarrowed ? 2 : 1, md: 2 }}>
          <Stack>
            {!isNarrowed && <MostUrgent onSeeAll={() => show('attention')} />}
            <FleetMap filter={filter} onYard={setArea} />
          </Stack>
        </Grid.Col>
        <Grid.Col span={{ base: 12, md: 7 }} order={{ base: isNarrowed ? 1 : 2, md: 1 }}>
          <Stack>
            <Panel>
              <Group gap={4}>
                <Text role="status" fw={600} flex={1} style={{ whiteSpace: 'nowrap' }}>
                  {count !== undefined && format.count(count, 'car')}
                </Text>
                {area && (
                  <Button
                    variant="light"
                    size="xs"
                    rightSection={<X size={14} />}
                    onClick={() => setArea(null)}
                  >
                    At this spot
                  </Button>
                )}
                {selection && <SelectAll selection={selection} filter={filter} count={count ?? 0} />}
                {!attention && (
                  <NativeSelect
                    aria-label="Sort"
                    w={{ base: 132, xs: 170 }}
                    data={q ? [{ value: 'match', label: 'Best match' }, ...sorts] : sorts}
                    value={sort}
                    onChange={(event) => setSort(event.currentTarget.value)}
                  />
                )}
              </Group>
              {attention && totals && (
                <Totals
                  label="Reason"
                  choices={reasonChoices(totals, filter)}
                  onChoose={(reason) => show(reason === attention ? 'attention' : reason)}
                />
              )}
              {attention ? (
                <CarsInNeed {...{ filter, selection }} />
              ) : (
                <Cars {...{ filter, selection, sort }} />
              )}
            </Panel>
            {selection && <SelectionBar selection={selection} />}
          </Stack>
        </Grid.Col>
      </Grid>
    </Page>
  );
}
