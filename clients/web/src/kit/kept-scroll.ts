import { useEffect } from 'react';
import { numberOf, recordOf } from './narrow';

/** Back returns to the place from which a link was followed, even if the rows have to be read again first. */
export function useKeptScroll(): void {
  useEffect(() => {
    const top = numberOf(recordOf(history.state).scrollY) ?? 0;
    const growth = new ResizeObserver(() => {
      scrollTo({ top });
      if (scrollY >= top - 1) growth.disconnect();
    });
    growth.observe(document.body);
    const stop = new AbortController();
    const options = { capture: true, passive: true, signal: stop.signal };
    for (const input of ['wheel', 'pointerdown', 'keydown'])
      addEventListener(input, () => growth.disconnect(), options);
    addEventListener(
      'click',
      ({ target }) => {
        if (target instanceof Element && target.closest('a')) history.replaceState({ scrollY }, '');
      },
      options,
    );
    return () => {
      growth.disconnect();
      stop.abort();
    };
  }, []);
}
