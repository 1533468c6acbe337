const [BACK, ONWARD] = ['provider-back', 'provider-onward'];

/** The provider returns every browser to one address, so this tab remembers where to go on to, or back to. */
export function leaveForProvider(
  url: string,
  onward: string,
  back = location.pathname + location.search,
): void {
  sessionStorage.setItem(ONWARD, onward);
  sessionStorage.setItem(BACK, back);
  location.assign(url);
}

export function returnFromProvider(succeeded: boolean): void {
  const page = succeeded ? sessionStorage.getItem(ONWARD) : sessionStorage.getItem(BACK);
  sessionStorage.removeItem(ONWARD);
  sessionStorage.removeItem(BACK);
  location.replace(page ?? '/');
}
