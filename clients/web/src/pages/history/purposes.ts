import type { DrivePurpose } from '@voltrail/client';

export const PURPOSES: { value: DrivePurpose; label: string }[] = [
  { value: 'business', label: 'Business' },
  { value: 'commute', label: 'Commute' },
  { value: 'private', label: 'Private' },
];

export function asPurpose(value: unknown): DrivePurpose | undefined {
  return PURPOSES.find((purpose) => purpose.value === value)?.value;
}

export function purposeLabel(value: DrivePurpose | null): string {
  return PURPOSES.find((purpose) => purpose.value === value)?.label ?? 'Unclassified';
}
