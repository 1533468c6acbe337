import { Alert, Button, Group, Modal, SimpleGrid, Stack } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { type SyntheticEvent, useState } from 'react';
import { FieldInput } from './FieldInput';
import type { Changes, Field, Fields, Initial, Values } from './fields';
import { collect, isBlank, unitOf } from './form-values';
import { useFormat } from './format';
import { messageOf, type Problem, refusedFields, wordProblem } from './refusals';
import { markShown } from './toasts';
import { useEntries } from './use-entries';

type Props<F extends Fields> = {
  fields: F;
  initial?: NoInfer<Initial<F>>;
  /** How many fields stand side by side on a wide screen. */
  columns?: number;
  submitLabel: string;
  /** To edit a record, send `changes`, so that what was set elsewhere meanwhile stays. */
  onSubmit: (values: Values<F>, changes: Changes<F>) => Promise<unknown>;
};

/** A problem that fits several fields, as in two steps of an automation, is shown at none of them. */
function fieldOf({ field: path }: Problem, fields: Fields): Field | undefined {
  const named = fields.filter(
    ({ name, errorPath }) => path === name || path === errorPath || path.startsWith(`${name}.`),
  );
  // A page may wrap the values, as in `params`, before it sends them.
  const found = named.length > 0 ? named : fields.filter(({ name }) => path.endsWith(`.${name}`));
  return found.length === 1 ? found[0] : undefined;
}

function inputOf(form: HTMLFormElement, name: string): HTMLInputElement | undefined {
  const control = form.elements.namedItem(name);
  return control instanceof HTMLInputElement ? control : undefined;
}

export function Form<const F extends Fields>({
  fields,
  initial,
  columns = 1,
  submitLabel,
  onSubmit,
}: Props<F>) {
  const format = useFormat();
  const { entryOf, isTouched, read, change, markSaved } = useEntries(fields, initial, format);
  // Already in the user's words. One that names no field stands below them all.
  const [problems, setProblems] = useState<Problem[]>([]);
  const [busy, setBusy] = useState(false);
  const valueIn = (field: Field) => read(field).value;

  const everything = collect(fields, valueIn);
  const shown = fields.filter((field) => field.when?.(everything) ?? true);
  const general = problems.filter(({ field }) => !field);

  function faultsOf(form: HTMLFormElement): Problem[] {
    return shown.flatMap((field) => {
      const { value, fault } = read(field);
      // A date that is half typed reads as empty.
      const unfinished = inputOf(form, field.name)?.validity.badInput && 'is not complete';
      const phrase = fault || unfinished || (field.required && isBlank(value) && 'is required');
      return phrase ? [{ field: field.name, message: `${field.label} ${phrase}` }] : [];
    });
  }

  function refusalsOf(error: unknown): Problem[] {
    const refused = refusedFields(error).map((problem) => {
      const field = fieldOf(problem, shown);
      const known = field && { label: field.label, unit: unitOf(field, format) };
      return { field: field?.name ?? '', message: wordProblem(problem, known) };
    });
    return refused.length > 0 ? refused : [{ field: '', message: messageOf(error) }];
  }

  async function submit(event: SyntheticEvent<HTMLFormElement>): Promise<void> {
    event.preventDefault();
    // React bubbles events out of a modal into the form that opened it.
    event.stopPropagation();
    const form = event.currentTarget;
    function show(found: Problem[]): void {
      setProblems(found);
      // On a phone, the field may be a screen above the button.
      if (found[0]) inputOf(form, found[0].field)?.focus();
    }
    const faults = faultsOf(form);
    show(faults);
    if (busy || faults.length > 0) return;
    setBusy(true);
    try {
      const changes = collect(shown.filter(isTouched), valueIn, null);
      // biome-ignore lint/nursery/noUnsafeTypeAssertion: these types describe what `collect` makes of these fields
      await onSubmit(collect(shown, valueIn) as Values<F>, changes as Changes<F>);
      markSaved(shown);
    } catch (error) {
      if (form.isConnected) markShown(error);
      show(refusalsOf(error));
    } finally {
      setBusy(false);
    }
  }

  return (
    <form onSubmit={submit} noValidate>
      <Stack gap="sm">
        <SimpleGrid cols={{ base: 1, sm: columns }} verticalSpacing="sm" style={{ alignItems: 'end' }}>
          {shown.map((field) => (
            <FieldInput
              key={field.name}
              field={field}
              entry={entryOf(field)}
              unit={field.type === 'datetime' ? format.timezone : unitOf(field, format)?.label}
              error={problems.find((problem) => problem.field === field.name)?.message}
              onChange={(entry) => {
                change(field, entry);
                setProblems((all) => all.filter((problem) => problem.field !== field.name));
              }}
            />
          ))}
        </SimpleGrid>
        {general.length > 0 && <Alert color="red">{general.map(({ message }) => message).join('; ')}</Alert>}
        <Group justify="flex-end">
          <Button type="submit" loading={busy}>
            {submitLabel}
          </Button>
        </Group>
      </Stack>
    </form>
  );
}

export function FormButton<const F extends Fields>({
  label,
  title,
  subtle,
  onSubmit,
  ...form
}: Props<F> & { label: string; title?: string; subtle?: boolean }) {
  const [opened, { open, close }] = useDisclosure();
  return (
    <>
      <Button variant={subtle ? 'subtle' : 'filled'} size={subtle ? 'xs' : 'sm'} onClick={open}>
        {label}
      </Button>
      <Modal opened={opened} onClose={close} title={title ?? label} closeOnClickOutside={false}>
        <Form {...form} onSubmit={(values, changes) => onSubmit(values, changes).then(close)} />
      </Modal>
    </>
  );
}
