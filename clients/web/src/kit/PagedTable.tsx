import type { Input, Output, PagedPath } from '@voltrail/client';
import { DataTable, type TableProps } from './DataTable';
import { Loaded } from './Loaded';
import { type PagingOptions, usePaging } from './paging';
import { useApi } from './queries';

type Props<P extends PagedPath> = Omit<TableProps<Output<P>[number]>, 'rows'> & {
  path: P;
  filter: Input<P>;
  paging?: PagingOptions;
  refetchMs?: number;
  empty: string;
};

/** One of the API's lists as a table, a page at a time. */
export function PagedTable<P extends PagedPath>({
  path,
  filter,
  paging,
  refetchMs,
  empty,
  ...table
}: Props<P>) {
  const { input, visible, pager } = usePaging(filter, paging);
  const query = useApi(path, input, { refetchMs });
  return (
    <>
      <Loaded query={query} empty={empty}>
        {(rows) => <DataTable {...table} rows={visible<Output<P>[number]>(rows)} />}
      </Loaded>
      {pager(query.data)}
    </>
  );
}
