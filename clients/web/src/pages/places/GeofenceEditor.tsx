import { Button, Group, Slider, Stack, Text, TextInput } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import type { Geofence } from '@voltrail/client';
import { type ReactNode, useState } from 'react';
import { Form, Panel, parseNumber, useAction, useApi, useFormat, writeNumber } from '../../kit';
import { namedOptions } from '../alerts/form-values';
import { geofenceFields } from './fields';

type Circle = { latitude?: number; longitude?: number; radius?: number };
/** `circle` holds only what differs from `saved`. */
export type Draft = { saved?: Geofence; name?: string; circle: Circle };

const SLIDER_M = { min: 20, max: 500, step: 10 };

export function circleOf({ saved, circle }: Draft): Required<Circle> | undefined {
  const { latitude, longitude, radius } = { ...saved, ...circle };
  if (latitude === undefined || longitude === undefined || radius === undefined) return undefined;
  return { latitude, longitude, radius };
}

type AmountProps = {
  label: string;
  value: number | undefined;
  digits: number;
  min: number;
  max: number;
  onChange: (value: number | undefined) => void;
};

/** Unlike a form's field, it reports each keystroke, and follows the map. */
function Amount({ label, value, digits, min, max, onChange }: AmountProps): ReactNode {
  const [typed, setTyped] = useState<string>();
  const read = (text: string): number | undefined => {
    const number = parseNumber(text.trim());
    return number !== undefined && number >= min && number <= max ? number : undefined;
  };
  const isBad = typed !== undefined && value === undefined;
  return (
    <TextInput
      label={label}
      flex={1}
      value={typed ?? (value === undefined ? '' : writeNumber(value, digits))}
      error={isBad && `Must be from ${min.toLocaleString()} to ${max.toLocaleString()}`}
      onBlur={() => isBad || setTyped(undefined)}
      onChange={({ target }) => {
        setTyped(target.value);
        onChange(read(target.value));
      }}
    />
  );
}

function Contents({ circle }: { circle: Required<Circle> }): ReactNode {
  const format = useFormat();
  const [latitude] = useDebouncedValue(circle.latitude, 150);
  const [longitude] = useDebouncedValue(circle.longitude, 150);
  const [radius] = useDebouncedValue(circle.radius, 150);
  const { data, isError } = useApi('locations.circle', { latitude, longitude, radius });
  if (!data) return isError ? 'Its charges could not be counted.' : 'Counting…';
  return `Holds ${format.count(data.charge_count, 'charge')} and ${format.count(data.visit_count, 'arrival')}.`;
}

type Props = { draft: Draft; onChange: (circle: Circle) => void; onClose: () => void };

export function GeofenceEditor({ draft, onChange, onClose }: Props): ReactNode {
  const length = useFormat().unit('elevation');
  const create = useAction('geofences.create', { success: 'Geofence added' });
  const update = useAction('geofences.update', { success: 'Geofence saved' });
  const feeds = useApi('priceFeeds.list').data;
  const { saved, name } = draft;
  const { latitude, longitude, radius } = { ...saved, ...draft.circle };
  const circle = circleOf(draft);
  return (
    <Panel
      title={saved ? `Edit ${saved.name}` : 'New geofence'}
      actions={
        <Button variant="subtle" size="xs" onClick={onClose}>
          Cancel
        </Button>
      }
    >
      <Stack gap={0}>
        <Text fw={600} role="status">
          {circle ? <Contents circle={circle} /> : 'Tap the map where it is.'}
        </Text>
        {circle && (
          <Text size="sm" c="dimmed">
            Drag the circle, or tap the map, to move it.
          </Text>
        )}
      </Stack>
      <Group align="flex-end" wrap="nowrap">
        <Amount
          label={`Radius (${length.label})`}
          value={radius && length.fromSi(radius)}
          digits={0}
          min={1}
          max={Math.floor(length.fromSi(1_000_000))}
          onChange={(typed) => onChange({ radius: typed && length.toSi(typed) })}
        />
        <Slider
          {...SLIDER_M}
          flex={2}
          mb="sm"
          thumbLabel="Size"
          label={null}
          value={radius ?? 0}
          onChange={(to) => onChange({ radius: to })}
        />
      </Group>
      <details>
        <Text component="summary" size="sm" py="xs" style={{ cursor: 'pointer' }}>
          Coordinates
        </Text>
        <Group align="flex-start">
          <Amount
            label="Latitude"
            value={latitude}
            digits={6}
            min={-90}
            max={90}
            onChange={(to) => onChange({ latitude: to })}
          />
          <Amount
            label="Longitude"
            value={longitude}
            digits={6}
            min={-180}
            max={180}
            onChange={(to) => onChange({ longitude: to })}
          />
        </Group>
      </details>
      <Form
        fields={geofenceFields(namedOptions(feeds))}
        initial={saved ?? { name }}
        submitLabel="Save geofence"
        onSubmit={async (values, changes) => {
          if (!circle) throw new Error('Choose its place on the map, and its radius');
          if (saved) await update.mutateAsync({ ...changes, ...draft.circle, geofence_id: saved.id });
          else await create.mutateAsync({ ...values, ...circle });
          onClose();
        }}
      />
    </Panel>
  );
}
