import { TextInput, type TextInputProps } from '@mantine/core';
import { Search } from 'lucide-react';
import type { ReactNode } from 'react';

type Props = Omit<TextInputProps, 'label' | 'onChange'> & { label: string; onChange(text: string): void };

export function SearchBox({ label, onChange, ...input }: Props): ReactNode {
  return (
    <TextInput
      {...input}
      type="search"
      aria-label={label}
      leftSection={<Search size={16} aria-hidden />}
      onChange={(event) => onChange(event.currentTarget.value)}
    />
  );
}
