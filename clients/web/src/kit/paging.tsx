import { Button, Group, Text } from '@mantine/core';
import { useState } from 'react';
import { useParam } from './params';

export type PagingOptions = {
  size?: number;
  /** Keeps the page in the address, for a list whose filters are there. */
  inUrl?: boolean;
};

/** For the list that is a page's whole subject. */
export const MAIN_LIST: PagingOptions = { size: 50, inUrl: true };

function Pager({
  page,
  onPage,
  hasMore,
}: {
  page: number;
  onPage: (page: number) => void;
  hasMore: boolean;
}) {
  if (page === 0 && !hasMore) return null;
  return (
    <Group justify="center">
      <Button variant="default" size="xs" disabled={page === 0} onClick={() => onPage(page - 1)}>
        Previous
      </Button>
      <Text size="sm" aria-live="polite">
        Page {page + 1}
      </Text>
      <Button variant="default" size="xs" disabled={!hasMore} onClick={() => onPage(page + 1)}>
        Next
      </Button>
    </Group>
  );
}

/** Pages through the list that `filter` selects, and starts over when the filter changes. */
export function usePaging<const Filter extends object>(
  filter: Filter,
  { size = 25, inUrl = false }: PagingOptions = {},
) {
  const [param, setParam] = useParam('page', '0');
  const key = JSON.stringify(filter);
  const [held, hold] = useState({ key, page: 0 });
  if (held.key !== key) hold({ key, page: 0 });

  const pageInUrl = /^\d{1,6}$/.test(param) ? Number(param) : 0;
  const page = inUrl ? pageInUrl : held.page;
  const turnTo = (next: number) => (inUrl ? setParam(String(next)) : hold({ key, page: next }));
  return {
    // The extra row tells whether another page follows.
    input: { ...filter, limit: size + 1, offset: page * size },
    visible: <Row,>(rows: readonly Row[]) => rows.slice(0, size),
    pager: (rows: readonly unknown[] = []) => (
      <Pager page={page} onPage={turnTo} hasMore={rows.length > size} />
    ),
  };
}
