import { useEffect, useRef } from 'react';
import { useSearchParams } from 'wouter';
import { Pager, useParam } from '../../kit';

const PAGE_SIZE = 50;

/** Keeps the page in the URL, and returns to the first one when a filter or tab changes. */
export function usePaging() {
  const [text, setText] = useParam('page');
  const page = /^\d{1,6}$/.test(text) ? Number(text) : 0;

  const [search, setSearch] = useSearchParams();
  const others = new URLSearchParams(search);
  others.delete('page');
  const filters = others.toString();
  const previous = useRef(filters);
  useEffect(() => {
    if (previous.current === filters) return;
    previous.current = filters;
    if (page > 0) setSearch(filters, { replace: true });
  }, [filters, page, setSearch]);

  return {
    // The extra row tells whether another page follows.
    window: { limit: PAGE_SIZE + 1, offset: page * PAGE_SIZE },
    visible: <Row,>(rows: Row[]) => rows.slice(0, PAGE_SIZE),
    pager: (rows: unknown[] = []) => (
      <Pager
        page={page}
        onPage={(next) => setText(next ? String(next) : '')}
        hasMore={rows.length > PAGE_SIZE}
      />
    ),
  };
}
