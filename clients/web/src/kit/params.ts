import { useSearchParams } from 'wouter';

export function useParam(name: string, fallback = ''): [string, (value: string | null) => void] {
  const [params, setParams] = useSearchParams();
  function set(value: string | null): void {
    // Read the address afresh, so two setters in one handler both hold.
    const next = new URLSearchParams(location.search);
    if (!value || value === fallback) next.delete(name);
    else next.set(name, value);
    setParams(next, { replace: true });
  }
  return [params.get(name) ?? fallback, set];
}
