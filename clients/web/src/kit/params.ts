import { useSearchParams } from 'wouter';

export function useParam(name: string, fallback = ''): [string, (value: string | null) => void] {
  const [params, setParams] = useSearchParams();
  function set(value: string | null): void {
    // Read the address afresh, so two setters in one handler both hold.
    const next = new URLSearchParams(location.search);
    // Another filter or tab shows another list, which starts on its first page.
    next.delete('page');
    if (!value || value === fallback) next.delete(name);
    else next.set(name, value);
    setParams(next, { replace: true });
  }
  return [params.get(name) ?? fallback, set];
}

/** An address with these parameters, less the empty ones. */
export function withQuery(
  path: string,
  values: Record<string, string | number | boolean | null | undefined>,
): string {
  const given = Object.entries(values).filter(([, value]) => value != null && value !== '');
  const query = String(new URLSearchParams(given.map(([name, value]) => [name, String(value)])));
  return query ? `${path}?${query}` : path;
}
