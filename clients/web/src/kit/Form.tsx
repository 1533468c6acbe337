import { Alert, Button, Group, Modal, SimpleGrid, Stack } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { VoltrailError } from '@voltrail/client';
import { type SyntheticEvent, useState } from 'react';
import { messageOf } from './api';
import { FieldInput } from './FieldInput';
import type { Field, Fields, Initial, Values } from './fields';
import { collect, type Entry, fromEntry, initialValue, isBlank, toEntry } from './form-values';
import { useFormat } from './format';

type Props<F extends Fields> = {
  fields: F;
  initial?: NoInfer<Initial<F>>;
  /** How many fields stand side by side on a wide screen. */
  columns?: number;
  submitLabel: string;
  onSubmit: (values: Values<F>) => Promise<unknown>;
};
type Problem = { field: string; message: string };

function problemsOf(error: unknown): Problem[] {
  const fields = error instanceof VoltrailError ? error.details?.fields : undefined;
  return fields?.length ? fields : [{ field: '', message: messageOf(error) }];
}

function concerns(problem: Problem, { name, errorPath }: Field): boolean {
  return problem.field === name || problem.field === errorPath || problem.field.startsWith(`${name}.`);
}

export function Form<const F extends Fields>({
  fields,
  initial,
  columns = 1,
  submitLabel,
  onSubmit,
}: Props<F>) {
  const format = useFormat();
  const [edits, setEdits] = useState<Record<string, Entry>>({});
  const [problems, setProblems] = useState<Problem[]>([]);
  const [busy, setBusy] = useState(false);
  const unitOf = (field: Field) => field.unit && format.unit(field.unit);

  // An untouched value goes back as it came, not rounded through the user's unit.
  function read(field: Field): unknown {
    const edit = edits[field.name];
    return edit === undefined ? initialValue(field, initial) : fromEntry(field, edit, unitOf(field));
  }

  const everything = collect(fields, read);
  const shown = fields.filter((field) => field.when?.(everything) ?? true);
  // A problem that fits several fields, as in two steps of an automation, is shown at none of them.
  const general = problems.filter(
    (problem) => shown.filter((field) => concerns(problem, field)).length !== 1,
  );
  const specific = problems.filter((problem) => !general.includes(problem));

  async function submit(event: SyntheticEvent): Promise<void> {
    event.preventDefault();
    // React bubbles events out of a modal into the form that opened it.
    event.stopPropagation();
    const missing = shown.filter((field) => field.required && isBlank(read(field)));
    setProblems(missing.map(({ name, label }) => ({ field: name, message: `${label} is required` })));
    if (busy || missing.length > 0) return;
    setBusy(true);
    try {
      // biome-ignore lint/nursery/noUnsafeTypeAssertion: `Values` describes what `collect` makes of these fields
      await onSubmit(collect(shown, read) as Values<F>);
    } catch (error) {
      setProblems(problemsOf(error));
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
              entry={edits[field.name] ?? toEntry(field, initialValue(field, initial), unitOf(field))}
              unit={unitOf(field)?.label}
              error={specific.find((problem) => concerns(problem, field))?.message}
              onChange={(entry) => setEdits((before) => ({ ...before, [field.name]: entry }))}
            />
          ))}
        </SimpleGrid>
        {general.length > 0 && (
          <Alert color="red">
            {general.map(({ field, message }) => (field ? `${field}: ${message}` : message)).join('; ')}
          </Alert>
        )}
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
        <Form {...form} onSubmit={(values) => onSubmit(values).then(close)} />
      </Modal>
    </>
  );
}
