import { useEffect, useState } from 'react';
import { Loaded, Page, Sections, useApi, usePaging } from '../../kit';
import { ImportCard, isBusy } from './ImportCard';
import { ImportDatabase, ImportFiles } from './ImportSources';

const BUSY_REFRESH_MS = 2000;

export default function Import() {
  const paging = usePaging({});
  const [busy, setBusy] = useState(false);
  const imports = useApi('imports.list', paging.input, { refetchMs: busy ? BUSY_REFRESH_MS : undefined });
  useEffect(() => setBusy(imports.data?.some(isBusy) ?? false), [imports.data]);

  return (
    <Page
      title="Import"
      subtitle="Bring in history from another logger or another Voltrail. A second import adds nothing twice."
    >
      <Sections
        tabs={[
          { value: 'files', label: 'Files', content: <ImportFiles /> },
          { value: 'teslamate', label: 'TeslaMate database', content: <ImportDatabase /> },
        ]}
      />
      <Loaded query={imports} empty="No imports yet.">
        {(jobs) =>
          paging
            .visible(jobs)
            .map((job, index) => <ImportCard key={job.id} job={job} startsOpen={index === 0} />)
        }
      </Loaded>
      {paging.pager(imports.data)}
    </Page>
  );
}
