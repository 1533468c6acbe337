import { type ComboboxItem, MultiSelect, NativeSelect, Select } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import type { Vehicle } from '@voltrail/client';
import { type ReactNode, useState } from 'react';
import { useApi } from './queries';
import { carName, useFleet, useVehicleNames } from './vehicles';

type Shared = {
  label?: string;
  'aria-label'?: string;
  description?: ReactNode;
  error?: ReactNode;
  name?: string;
  required?: boolean;
  readOnly?: boolean;
  maw?: number;
  /** Offers only the cars that the user may command (`driver`) or change (`owner`). */
  level?: Exclude<Vehicle['level'], 'viewer'>;
};

const OFFERED = 20;
const TYPING_MS = 150;

/** What a picker offers for the typed text, best match first, and then what is chosen already. */
function useChoices(chosen: readonly number[], level: Shared['level'], except?: number) {
  const { count, few } = useFleet();
  const nameOf = useVehicleNames(chosen);
  const [typed, setTyped] = useState('');
  const [opened, setOpened] = useState(false);
  // A closed picker shows the chosen car's name, which is no search.
  const [q] = useDebouncedValue(chosen.some((id) => nameOf(id) === typed) ? '' : typed.trim(), TYPING_MS);
  const input = {
    q: q.slice(0, 200) || undefined,
    min_level: level,
    sort: q ? undefined : 'name',
    limit: OFFERED,
  } as const;
  const found = useApi('vehicles.list', input, { enabled: opened && (!few || q !== ''), keepPrevious: true });
  const allowed = few?.filter((car) => !level || car.level === 'owner' || car.level === level);
  const cars = ((q ? undefined : allowed) ?? found.data ?? []).filter(({ id }) => id !== except);
  const offered = cars.map((car) => ({ value: String(car.id), label: carName(car) }));
  const others = chosen.filter((id) => !cars.some((car) => car.id === id));
  const data: ComboboxItem[] = [
    ...offered,
    ...others.map((id) => ({ value: String(id), label: nameOf(id) })),
  ];
  const searching = {
    data,
    searchable: true,
    filter: () => offered,
    onSearchChange: setTyped,
    onDropdownOpen: () => setOpened(true),
    onDropdownClose: () => setOpened(false),
    nothingFoundMessage: found.isFetching ? 'Searching…' : 'No car matches',
  };
  return { isSmall: count === undefined || few !== undefined, data, searching };
}

/** One car: a plain list for a household, a search for a fleet. `none` words the choice of no car. */
export function VehiclePicker({
  value,
  onChange,
  none,
  level,
  except,
  ...input
}: Shared & {
  value: number | undefined;
  onChange: (id: number | undefined) => void;
  none?: string;
  except?: number;
}) {
  const { isSmall, data, searching } = useChoices(value === undefined ? [] : [value], level, except);
  const named = { 'aria-label': input.label ? undefined : 'Vehicle', ...input };
  const choose = (id: string | null) => onChange(id ? Number(id) : undefined);
  if (isSmall) {
    const blank = none ?? (value === undefined ? 'Choose…' : undefined);
    return (
      <NativeSelect
        {...named}
        data={blank ? [{ value: '', label: blank }, ...data] : data}
        disabled={input.readOnly}
        value={String(value ?? '')}
        onChange={(event) => choose(event.target.value)}
      />
    );
  }
  return (
    <Select
      {...named}
      {...searching}
      placeholder={none ?? 'Name, plate or VIN'}
      clearable={none !== undefined}
      clearButtonProps={{ 'aria-label': none, 'aria-hidden': false }}
      allowDeselect={false}
      value={value === undefined ? null : String(value)}
      onFocus={(event) => event.target.select()}
      onChange={choose}
    />
  );
}

export function VehiclesPicker({
  value,
  onChange,
  level,
  ...input
}: Shared & { value: readonly number[]; onChange: (ids: number[]) => void }) {
  const { searching } = useChoices(value, level);
  return (
    <MultiSelect
      {...input}
      {...searching}
      value={value.map(String)}
      onChange={(ids) => onChange(ids.map(Number))}
    />
  );
}
