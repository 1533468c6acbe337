import { NativeSelect } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { chosenIn, DownloadLink, type Options, SearchBox, useParam, withQuery } from '../../kit';

const TYPING_MS = 250;

/** A search box whose text is in the address. */
export function useSearchBox(name: string, label: string, placeholder: string, maxLength = 200) {
  const [text, setText] = useParam(name);
  const [settled] = useDebouncedValue(text.trim().slice(0, maxLength), TYPING_MS);
  const box = (
    <SearchBox
      label={label}
      placeholder={placeholder}
      maxLength={maxLength}
      flex="1 1 150px"
      maw={340}
      value={text}
      onChange={setText}
    />
  );
  return [settled || undefined, box] as const;
}

/** A choice that is in the address. The first option is the default. */
export function useChoice<Value extends string>(name: string, label: string, options: Options<Value>) {
  const fallback = options[0]?.value;
  const [given, choose] = useParam(name, fallback);
  const value = chosenIn(options, given) ?? fallback;
  const select = (
    <NativeSelect
      aria-label={label}
      data={[...options]}
      value={value}
      onChange={(event) => choose(event.currentTarget.value)}
    />
  );
  return [value, select] as const;
}

export function useSort<Sort extends string>(
  sorts: readonly (readonly [label: string, sort: Sort, order: 'asc' | 'desc'])[],
) {
  const options = sorts.map(([label, sort, order]) => ({ label, value: `${sort}.${order}`, sort, order }));
  const [value, select] = useChoice('sort', 'Sort', options);
  const chosen = options.find((option) => option.value === value);
  return [{ sort: chosen?.sort, order: chosen?.order }, select] as const;
}

/** Downloads all that the filter selects, not only the page that is shown. */
export function ExportButton({
  type,
  filter,
}: {
  type: 'drives' | 'charging' | 'logbook';
  filter: Parameters<typeof withQuery>[1];
}): ReactNode {
  return (
    <DownloadLink
      size="sm"
      variant="default"
      leftSection={<Download size={16} aria-hidden />}
      path={withQuery(`/export/${type}`, filter)}
    >
      Export
    </DownloadLink>
  );
}
