import { Button, List, Stack, Text, Title } from '@mantine/core';
import type { BuyerReport } from '@voltrail/client';
import { useParams } from 'wouter';
import { DataTable, Loaded, Page, Stats, useApi, useFormat, useVehicle } from '../../kit';
import { joined, wholeDistance } from './parts';
import './print.css';

const MONTH = new Intl.DateTimeFormat(undefined, { year: 'numeric', month: 'short', timeZone: 'UTC' });

function Figures({ report }: { report: BuyerReport }) {
  const format = useFormat();
  const { battery } = report;
  const isStated = battery.original_source === 'user';
  const since = battery.pack_changed_at
    ? 'Since the pack changed, not since new'
    : 'Since recording began, not since new';
  const basis = isStated ? 'Of the capacity that the owner states for new' : since;
  return (
    <>
      <Stats
        items={[
          {
            label: 'Usable capacity',
            value: format.energy(battery.current_capacity_wh),
            hint:
              battery.uncertainty_wh === null
                ? 'Too few long charges to tell'
                : `± ${format.energy(battery.uncertainty_wh)}, from ${format.count(battery.charge_count, 'charge')}`,
          },
          {
            label: 'Capacity kept',
            value: format.percent(battery.health_score),
            hint: battery.health_score === null ? 'Nothing to compare with yet' : basis,
          },
          {
            label: isStated ? 'Capacity when new' : 'Capacity at first',
            value: format.energy(battery.original_capacity_wh),
            hint: isStated ? 'Stated by the owner, not measured' : 'From the first recorded charges',
          },
          { label: 'Odometer', value: wholeDistance(format, report.odometer_m) },
          {
            label: 'Rated range',
            value: wholeDistance(format, battery.rated_range_m),
            hint: 'The car’s own, when full',
          },
          { label: 'Fast charging', value: format.percent(report.dc_percent), hint: 'Of the energy charged' },
        ]}
      />
      <Text size="sm">
        {report.first_charge_on
          ? `The record holds ${format.count(report.charge_count, 'charge')}, from ${format.date(report.first_charge_on)} to ${format.date(report.last_charge_on)}.`
          : 'No charge has been recorded yet.'}
        {battery.pack_changed_at &&
          ` The capacity changed in one step around ${format.date(battery.pack_changed_at)}, as it does with another pack. The capacity above is of the present one.`}
      </Text>
    </>
  );
}

function Months({ months }: Pick<BuyerReport, 'months'>) {
  const format = useFormat();
  return (
    <DataTable
      label="Capacity by month"
      rows={months}
      columns={[
        { title: 'Month', cell: ({ month }) => MONTH.format(new Date(month)) },
        { title: 'Odometer', right: true, cell: (row) => wholeDistance(format, row.odometer_m) },
        { title: 'Capacity', right: true, cell: (row) => format.energy(row.capacity_wh) },
        { title: 'Range', right: true, cell: (row) => wholeDistance(format, row.rated_range_m) },
      ]}
    />
  );
}

function Method() {
  return (
    <>
      <Title order={2} size="h5">
        Method
      </Title>
      <Text size="sm">
        For each charge of at least ten percentage points, the energy that the car reports adding is divided
        by the rise in its battery level. The capacity is the mean of the latest twenty, with longer charges
        weighing more and outliers left out. The margin is two standard errors.
      </Text>
      <Title order={2} size="h5">
        Limits
      </Title>
      <List size="sm">
        <List.Item>
          This is an estimate from the car’s own readings. It is no workshop test, and not from Tesla.
        </List.Item>
        <List.Item>
          It was made on the owner’s server, where records can be edited. Nobody has verified it.
        </List.Item>
        <List.Item>
          It covers only the recorded time, and says nothing of single cells or of damage.
        </List.Item>
        <List.Item>
          Temperature and the calibration of the gauge can move it by more than the margin.
        </List.Item>
      </List>
    </>
  );
}

export default function BatteryReport() {
  const vehicle_id = Number(useParams().id);
  const format = useFormat();
  const query = useApi('buyerReport.get', { vehicle_id });
  const model = useVehicle(vehicle_id)?.model ?? null;
  const { data } = query;
  return (
    <Stack className="printed" maw={820}>
      <Page
        title="Battery report"
        subtitle={data && joined([model, `VIN ${data.vin}`, format.date(data.made_on)])}
        actions={data && <Button onClick={() => print()}>Print</Button>}
      >
        <Loaded query={query}>
          {(report) => (
            <>
              <Figures report={report} />
              {report.months.length > 0 && <Months months={report.months} />}
              <Method />
            </>
          )}
        </Loaded>
      </Page>
    </Stack>
  );
}
