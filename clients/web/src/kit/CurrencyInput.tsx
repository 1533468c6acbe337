import { TextInput, type TextInputProps } from '@mantine/core';
import { useId } from 'react';

/** A code, typed or chosen by its name. */
export function CurrencyInput(props: TextInputProps) {
  const list = useId();
  const names = new Intl.DisplayNames('en', { type: 'currency' });
  return (
    <>
      <TextInput {...props} list={list} autoComplete="off" autoCapitalize="characters" spellCheck={false} />
      <datalist id={list}>
        {Intl.supportedValuesOf('currency').map((code) => (
          <option key={code} value={code} label={names.of(code)} />
        ))}
      </datalist>
    </>
  );
}
