import { useState } from 'react';

const PAGE_SIZE = 25;

/** Asks for one row more than a page holds, to learn whether another follows. A new `filter` starts over. */
export function usePaging(filter = '') {
  const [position, setPosition] = useState({ filter, page: 0 });
  const page = position.filter === filter ? position.page : 0;
  return {
    input: { limit: PAGE_SIZE + 1, offset: page * PAGE_SIZE },
    visible: <Row>(rows: Row[]) => rows.slice(0, PAGE_SIZE),
    pager: (rows: unknown[] = []) => ({
      page,
      hasMore: rows.length > PAGE_SIZE,
      onPage: (next: number) => setPosition({ filter, page: next }),
    }),
  };
}
