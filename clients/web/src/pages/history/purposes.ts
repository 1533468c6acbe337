import type { DrivePurpose } from '@voltrail/client';
import { chosenIn } from '../../kit';

export const PURPOSES: { value: DrivePurpose; label: string }[] = [
  { value: 'business', label: 'Business' },
  { value: 'commute', label: 'Commute' },
  { value: 'private', label: 'Private' },
];

export function asPurpose(value: unknown): DrivePurpose | undefined {
  return chosenIn(PURPOSES, value);
}

export function purposeLabel(value: DrivePurpose | null): string {
  return PURPOSES.find((purpose) => purpose.value === value)?.label ?? 'Unclassified';
}
