import { useState } from 'react';
import type { Scope } from './VehiclePage';

const PAGE_SIZE = 25;

/** Pages through a list, and starts over when the car or the period changes. */
export function usePaging(scope: Scope) {
  const key = JSON.stringify(scope);
  const [position, setPosition] = useState({ key, page: 0 });
  const page = position.key === key ? position.page : 0;
  return {
    // The extra row tells whether another page follows.
    input: { ...scope, limit: PAGE_SIZE + 1, offset: page * PAGE_SIZE },
    visible: <Row>(rows: Row[]): Row[] => rows.slice(0, PAGE_SIZE),
    pager: (rows: unknown[]) => ({
      page,
      hasMore: rows.length > PAGE_SIZE,
      onPage: (next: number) => setPosition({ key, page: next }),
    }),
  };
}
