import './data-table.css';
import { Anchor, Table, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'wouter';

/** `wide` columns are left out on a phone. A last column with no title, or "Actions", holds the row's buttons. */
export type Column<Row> = {
  title: string;
  cell: (row: Row) => ReactNode;
  /** A quiet second line. */
  under?: (row: Row) => ReactNode;
  /** Shown in place of the title. */
  head?: ReactNode;
  right?: boolean;
  wide?: boolean;
};
export type TableProps<Row> = {
  label: string;
  rows: readonly Row[];
  columns: readonly Column<Row>[];
  href?: (row: Row) => string;
};

function placement({ right, wide }: { right?: boolean; wide?: boolean }) {
  return { ta: right ? 'right' : 'left', visibleFrom: wide ? 'sm' : undefined } as const;
}

// Keyed by id where there is one, so an open dialog stays with its row through a refresh.
function keyOf(row: unknown, index: number): string {
  return typeof row === 'object' && row !== null && 'id' in row && row.id != null
    ? `id-${row.id}`
    : String(index);
}

export function DataTable<Row>({ label, rows, columns, href }: TableProps<Row>) {
  const keyed = columns.map((column, index) => ({ ...column, key: index }));
  const keys = rows.map(keyOf);
  const unique = new Set(keys).size === keys.length;
  const withActions = /^(Actions?)?$/.test(columns.at(-1)?.title ?? '');
  const onPhone = columns.slice(0, -1).filter(({ wide }) => !wide).length;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll a wide table
    <div tabIndex={0} style={{ overflowX: 'auto' }}>
      <Table
        aria-label={label}
        highlightOnHover={Boolean(href)}
        tabularNums
        className={withActions ? 'with-actions' : undefined}
        style={{ '--columns': onPhone }}
      >
        <Table.Thead>
          <Table.Tr>
            {keyed.map((column) => (
              <Table.Th
                key={column.key}
                scope="col"
                aria-label={column.title || 'Actions'}
                {...placement(column)}
              >
                {column.head ?? column.title}
              </Table.Th>
            ))}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {rows.map((row, index) => (
            <Table.Tr key={unique ? keys[index] : index}>
              {keyed.map((column) => (
                <Table.Td
                  key={column.key}
                  {...placement(column)}
                  style={
                    column.right ? { whiteSpace: 'nowrap' } : column.under && { overflowWrap: 'anywhere' }
                  }
                >
                  {href && column.key === 0 ? (
                    <Anchor component={Link} href={href(row)} inherit fw={500}>
                      {column.cell(row)}
                    </Anchor>
                  ) : (
                    column.cell(row)
                  )}
                  {column.under && (
                    <Text component="div" size="xs" c="dimmed">
                      {column.under(row)}
                    </Text>
                  )}
                </Table.Td>
              ))}
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
    </div>
  );
}
