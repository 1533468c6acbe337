import { Alert, Button, Group, Modal, SimpleGrid, Stack } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { VoltrailError } from '@voltrail/client';
import { type SyntheticEvent, useState } from 'react';
import { messageOf } from './api';
import { FieldInput } from './FieldInput';
import {
  collect,
  type Entry,
  type Field,
  type FormValues,
  fromEntry,
  initialValue,
  isBlank,
  toEntry,
} from './form-values';
import { useFormat } from './format';

type Props = {
  fields: readonly Field[];
  initial?: object;
  /** How many fields stand side by side on a wide screen. */
  columns?: number;
  submitLabel: string;
  onSubmit: (values: FormValues) => Promise<unknown>;
};
type Problem = { field: string; message: string };

function problemsOf(error: unknown): Problem[] {
  const fields = error instanceof VoltrailError ? error.details?.fields : undefined;
  return fields?.length ? fields : [{ field: '', message: messageOf(error) }];
}

function concerns(problem: Problem, { name, errorPath }: Field): boolean {
  return problem.field === name || problem.field === errorPath || problem.field.startsWith(`${name}.`);
}

export function Form({ fields, initial, columns = 1, submitLabel, onSubmit }: Props) {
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
  const general = problems.filter((problem) => !shown.some((field) => concerns(problem, field)));

  async function submit(event: SyntheticEvent): Promise<void> {
    event.preventDefault();
    // React bubbles events out of a modal into the form that opened it.
    event.stopPropagation();
    const missing = shown.filter((field) => field.required && isBlank(read(field)));
    setProblems(missing.map(({ name, label }) => ({ field: name, message: `${label} is required` })));
    if (busy || missing.length > 0) return;
    setBusy(true);
    try {
      await onSubmit(collect(shown, read));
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
              error={problems.find((problem) => concerns(problem, field))?.message}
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

export function FormButton({
  label,
  title,
  subtle,
  onSubmit,
  ...form
}: Props & { label: string; title?: string; subtle?: boolean }) {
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
