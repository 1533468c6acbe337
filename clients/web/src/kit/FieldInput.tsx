import {
  MultiSelect,
  NativeSelect,
  PasswordInput,
  Switch,
  TagsInput,
  Textarea,
  TextInput,
} from '@mantine/core';
import { CurrencyInput } from './CurrencyInput';
import type { Field } from './fields';
import type { Entry } from './form-values';
import { search } from './search';
import { VehiclePicker, VehiclesPicker } from './VehiclePicker';

type Props = { field: Field; entry: Entry; unit?: string; error?: string; onChange: (entry: Entry) => void };

export function FieldInput({ field, entry, unit, error, onChange }: Props) {
  const shared = { label: unit ? `${field.label} (${unit})` : field.label, description: field.hint, error };
  const input = {
    ...shared,
    name: field.name,
    required: field.required,
    readOnly: field.readOnly,
    variant: field.readOnly ? 'filled' : undefined,
  };
  const text = {
    ...input,
    value: String(entry),
    onChange: (event: { target: { value: string } }) => onChange(event.target.value),
  };
  const list = { ...input, value: Array.isArray(entry) ? entry : [], onChange };
  const options = (field.options ?? []).map(({ value, label }) => ({ value: String(value), label }));
  const { autoComplete } = field;
  if (autoComplete && field.type === 'password') {
    const toggle = { 'aria-label': 'Show what I type' };
    return <PasswordInput {...text} autoComplete={autoComplete} visibilityToggleButtonProps={toggle} />;
  }
  if (autoComplete) {
    // A code's field appears when the code is due.
    const autoFocus = autoComplete === 'one-time-code';
    return <TextInput {...text} {...{ autoComplete, autoFocus }} autoCapitalize="none" spellCheck={false} />;
  }
  switch (field.type) {
    case 'switch':
      return (
        <Switch {...shared} checked={entry === true} onChange={(event) => onChange(event.target.checked)} />
      );
    case 'number': {
      // A phone's number pad has no minus.
      const signed = field.min === undefined ? field.unit === 'temperature' : field.min < 0;
      return <TextInput {...text} inputMode={signed ? 'text' : 'decimal'} autoComplete="off" />;
    }
    case 'currency':
      return <CurrencyInput {...text} />;
    case 'datetime':
      return <TextInput {...text} type="datetime-local" />;
    case 'select': {
      const hasBlank = options.some(({ value }) => value === '');
      return (
        <NativeSelect
          {...text}
          data={
            hasBlank
              ? options
              : [{ value: '', label: field.required ? 'Choose…' : (field.none ?? 'Not set') }, ...options]
          }
        />
      );
    }
    case 'multi':
      return (
        <MultiSelect
          {...list}
          data={options}
          searchable
          filter={({ search: typed }) => search(options, typed, ['label'])}
        />
      );
    case 'vehicle':
      return (
        <VehiclePicker
          {...input}
          level={field.level}
          none={field.required ? undefined : (field.none ?? 'All vehicles')}
          value={Number(entry) || undefined}
          onChange={(id) => onChange(String(id ?? ''))}
        />
      );
    case 'vehicles':
      return (
        <VehiclesPicker
          {...input}
          level={field.level}
          value={list.value.map(Number)}
          onChange={(ids) => onChange(ids.map(String))}
        />
      );
    case 'tags':
      return <TagsInput {...list} data={options.map(({ value }) => value)} />;
    case 'textarea':
      return <Textarea {...text} rows={4} resize="vertical" />;
    default:
      return (
        <TextInput
          {...text}
          type={field.type}
          autoComplete={field.type === 'password' ? 'new-password' : 'off'}
        />
      );
  }
}
