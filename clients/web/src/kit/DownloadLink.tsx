import { Button, type ButtonProps } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { restUrl } from './api';
import { restRefusal } from './refusals';
import { saveBlob, saveFrom } from './save-text';
import { toastError } from './toasts';

/** A larger file may not fit in a phone's memory, so the browser fetches it again, to disk. */
const LARGEST_HELD_BYTES = 100_000_000;

function filenameOf({ headers, url }: Response): string {
  const disposition = headers.get('content-disposition') ?? '';
  const encoded = /filename\*=UTF-8''([^;]+)/i.exec(disposition)?.[1];
  if (encoded) return decodeURIComponent(encoded);
  return /filename="?([^";]+)/.exec(disposition)?.[1] ?? new URL(url).pathname.split('/').at(-1) ?? '';
}

function brokeOff(): never {
  throw new Error('The download broke off. Check the connection and try again.');
}

async function download(url: string): Promise<void> {
  const response = await fetch(url, { credentials: 'include' }).catch(brokeOff);
  if (!response.ok) throw restRefusal('download', response.status, await response.json().catch(() => null));
  if (Number(response.headers.get('content-length')) <= LARGEST_HELD_BYTES)
    return saveBlob(filenameOf(response), await response.blob().catch(brokeOff));
  await response.body?.cancel();
  saveFrom(url, filenameOf(response));
}

/** A plain link would hide a refusal, or save it as the file. `path` is REST's. */
export function DownloadLink({ path, children = 'Download', ...look }: ButtonProps & { path: string }) {
  const fetching = useMutation({ mutationFn: download, onError: toastError });
  return (
    <Button
      size="xs"
      variant="subtle"
      {...look}
      component="a"
      href={restUrl(path)}
      download
      loading={fetching.isPending}
      onClick={(event) => {
        event.preventDefault();
        if (!fetching.isPending) fetching.mutate(restUrl(path));
      }}
    >
      {children}
    </Button>
  );
}
