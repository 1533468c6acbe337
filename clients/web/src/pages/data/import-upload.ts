import { type FormValues, restRefusal, restUrl } from '../../kit';

/** Through XMLHttpRequest, because `fetch` reports no progress of an upload. */
export function uploadImport(
  file: File,
  options: FormValues,
  onProgress: (fraction: number) => void,
): Promise<void> {
  const query = new URLSearchParams({ name: file.name.slice(0, 200) });
  for (const [name, value] of Object.entries(options)) if (value) query.set(name, String(value));
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open('POST', restUrl(`/export/jobs/import?${query}`));
    request.setRequestHeader('content-type', 'application/octet-stream');
    request.responseType = 'json';
    request.upload.onprogress = ({ loaded, total }) => onProgress(total > 0 ? loaded / total : 0);
    request.onerror = () =>
      reject(new Error('The upload was cut off. Check the connection, and any size limit of your proxy.'));
    request.onload = () => {
      if (request.status === 202) resolve();
      else reject(restRefusal('upload', request.status, request.response));
    };
    request.send(file);
  });
}
