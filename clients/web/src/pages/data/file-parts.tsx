import { Badge, Group } from '@mantine/core';
import type { ReactNode } from 'react';

const SIZE_UNITS = ['B', 'kB', 'MB', 'GB', 'TB'];
const STATUS_COLORS: Record<string, string> = {
  running: 'blue',
  undoing: 'blue',
  completed: 'teal',
  failed: 'red',
  damaged: 'red',
};

export const STORAGES = [
  { value: 'local', label: "This server's disk" },
  { value: 's3', label: 'S3 bucket' },
] as const;

export function fileSize(bytes: number | null | undefined): string {
  if (bytes == null) return '–';
  const step = Math.min(Math.floor(Math.log10(Math.max(bytes, 1)) / 3), SIZE_UNITS.length - 1);
  return `${(bytes / 1000 ** step).toLocaleString(undefined, { maximumFractionDigits: 1 })} ${SIZE_UNITS[step]}`;
}

export function StatusBadge({ status }: { status: string }) {
  return (
    <Badge variant="light" miw="max-content" color={STATUS_COLORS[status] ?? 'gray'}>
      {status}
    </Badge>
  );
}

export function RowActions({ children }: { children: ReactNode }) {
  return (
    <Group gap={4} justify="flex-end">
      {children}
    </Group>
  );
}
