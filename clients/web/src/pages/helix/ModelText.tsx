import { Text } from '@mantine/core';
import type { ReactNode } from 'react';

/** The server times the provider out; a turn of several steps can take this long. */
export const MODEL_TIMEOUT_MS = 600_000;

/** Never markup: text in the data can steer a model, and an image or a link could carry data away. */
export function ModelText({ children }: { children: string }): ReactNode {
  return <Text style={{ whiteSpace: 'pre-wrap', overflowWrap: 'anywhere' }}>{children}</Text>;
}
