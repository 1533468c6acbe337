import { Alert, Button, Chip, Group, NativeSelect, Stack, Switch, TextInput } from '@mantine/core';
import type { ChargePlan, Geofence } from '@voltrail/client';
import { type ReactNode, type SyntheticEvent, useState } from 'react';
import { describeDays, markShown, messageOf, useAction, useFormat, WEEKDAYS } from '../../kit';
import { hasCheapHours } from './places';
import { EVERY_DAY } from './plan-words';

type Terms = Omit<ChargePlan, 'id' | 'vehicle_id' | 'enabled' | 'geofence_id'> & { geofence_id: number };

const USUAL: Omit<Terms, 'geofence_id'> = {
  target_level: 80,
  ready_by: '07:00',
  weekdays: null,
  min_level: 20,
  margin_s: 900,
  solar: false,
};
const TARGETS = [50, 55, 60, 65, 70, 75, 80, 85, 90, 95, 100];
const FLOORS = [0, 10, 15, 20, 25, 30, 35, 40, 45, 50];
const MARGINS_S = [0, 900, 1800, 3600, 7200];

interface ChoiceProps {
  label: string;
  value: number;
  among: number[];
  word: (value: number) => string;
  onChange: (value: number) => void;
}

/** A number within a sentence. One that was set through the API is offered too. */
function Choice({ label, value, among, word, onChange }: ChoiceProps): ReactNode {
  const values = [...new Set([...among, value])].sort((a, b) => a - b);
  return (
    <NativeSelect
      size="md"
      aria-label={label}
      value={value}
      data={values.map((one) => ({ value: String(one), label: word(one) }))}
      onChange={({ target }) => onChange(Number(target.value))}
    />
  );
}

interface Props {
  initial: Terms;
  places: Geofence[];
  submitLabel: string;
  /** Gets only what the user changed, so that what was set elsewhere meanwhile stays. */
  onSubmit: (changes: Partial<Terms>) => Promise<unknown>;
}

/** The plan as a sentence with gaps to fill. The kit's `Form` can only put fields under labels. */
export function PlanForm({ initial, places, submitLabel, onSubmit }: Props): ReactNode {
  const format = useFormat();
  const [changes, setChanges] = useState<Partial<Terms>>({});
  const [problem, setProblem] = useState<string>();
  const [busy, setBusy] = useState(false);
  const terms = { ...initial, ...changes };
  const days = terms.weekdays ?? EVERY_DAY;

  function change(next: Partial<Terms>): void {
    setChanges({ ...changes, ...next });
    setProblem(undefined);
  }
  async function submit(event: SyntheticEvent): Promise<void> {
    event.preventDefault();
    if (terms.ready_by === '') return setProblem('Say by what time the car must be ready.');
    if (days.length === 0) return setProblem('Choose at least one day.');
    setBusy(true);
    try {
      await onSubmit(changes);
    } catch (error) {
      markShown(error);
      setProblem(messageOf(error));
    } finally {
      setBusy(false);
    }
  }

  return (
    <form onSubmit={submit} noValidate>
      <Stack gap="sm">
        <div className="charging-clause">
          At
          <NativeSelect
            size="md"
            maw="80%"
            aria-label="Place"
            value={terms.geofence_id}
            data={places.map(({ id, name }) => ({ value: String(id), label: name }))}
            onChange={({ target }) => change({ geofence_id: Number(target.value) })}
          />
        </div>
        <div className="charging-clause">
          charge to
          <Choice
            label="Charge to"
            value={terms.target_level}
            among={TARGETS}
            word={format.percent}
            onChange={(target_level) => change({ target_level })}
          />
        </div>
        <div className="charging-clause">
          by
          <TextInput
            size="md"
            type="time"
            aria-label="Ready by"
            value={terms.ready_by}
            onChange={({ target }) => change({ ready_by: target.value })}
          />
          {days.length > 0 && describeDays(days)}
        </div>
        <fieldset className="charging-days" aria-label="Days">
          <Chip.Group
            multiple
            value={days.map(String)}
            onChange={(chosen) =>
              change({ weekdays: chosen.length === EVERY_DAY.length ? null : chosen.map(Number).sort() })
            }
          >
            {WEEKDAYS.map(({ value, label }) => (
              <Chip key={value} value={String(value)} radius="md" icon={null}>
                {label}
              </Chip>
            ))}
          </Chip.Group>
        </fieldset>
        <div className="charging-clause">
          never under
          <Choice
            label="Never under"
            value={terms.min_level}
            among={FLOORS}
            word={format.percent}
            onChange={(min_level) => change({ min_level })}
          />
          <small>Below that, it charges at once, whatever the price.</small>
        </div>
        <div className="charging-clause">
          with
          <Choice
            label="Time to spare"
            value={terms.margin_s}
            among={MARGINS_S}
            word={(seconds) => `${format.number(seconds / 60)} min`}
            onChange={(margin_s) => change({ margin_s })}
          />
          to spare.
        </div>
        <Switch
          my="xs"
          label="Use spare solar power"
          description="Needs readings from your house’s meter."
          checked={terms.solar}
          onChange={({ target }) => change({ solar: target.checked })}
        />
        {problem && <Alert color="red">{problem}</Alert>}
        <Group justify="flex-end">
          <Button type="submit" loading={busy}>
            {submitLabel}
          </Button>
        </Group>
      </Stack>
    </form>
  );
}

interface NewProps {
  vehicleId: number;
  places: Geofence[];
  onDone?: () => void;
}

export function NewPlanForm({ vehicleId, places, onDone }: NewProps): ReactNode {
  const create = useAction('chargePlans.create', { success: 'Plan saved' });
  const place = places.find(hasCheapHours) ?? places[0];
  if (!place) return null;
  const initial = { ...USUAL, geofence_id: place.id };
  return (
    <PlanForm
      initial={initial}
      places={places}
      submitLabel="Start the plan"
      onSubmit={(changes) =>
        create.mutateAsync({ vehicle_id: vehicleId, ...initial, ...changes }).then(onDone)
      }
    />
  );
}
