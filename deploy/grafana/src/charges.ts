import { CAR_AND_UNITS, type Page } from './dashboard.js';
import { dailyBars, figures, map, table } from './panels.js';
import { CHARGE_TOTALS, COST_TOTALS, DAY, IN_PERIOD, kilo, minutes, round } from './sql.js';

const CHARGES = `reporting.charges where ${IN_PERIOD}`;
const added = (condition: string): string => kilo(`sum(energy_added_wh) filter (where ${condition})`);

export const charges: Page = {
  title: 'Charges and costs',
  last: '30d',
  variables: CAR_AND_UNITS,
  panels: [
    figures('Totals', `select ${CHARGE_TOTALS} from ${CHARGES}`).height(5).span(12),
    table('Costs', `select ${COST_TOTALS} from ${CHARGES} group by currency order by currency`)
      .description('Each currency stands alone.')
      .height(5),
    dailyBars(
      'Energy added by day',
      `select ${DAY} as time,
        ${added(`charger_type = 'ac'`)} as "AC (kWh)",
        ${added(`charger_type = 'dc'`)} as "DC (kWh)",
        ${added('charger_type is null')} as "Unknown kind (kWh)"
      from ${CHARGES}
      group by 1 order by 1`,
    ),
    map(
      'Where the car charged',
      'markers',
      `select latitude, longitude, place as "Place", ${kilo('energy_added_wh')} as "Added (kWh)"
      from ${CHARGES} and latitude is not null`,
    ),
    table(
      'Costs by place',
      `select coalesce(place, 'Unknown') as "Place", ${COST_TOTALS}
      from ${CHARGES}
      group by place, currency order by sum(energy_added_wh) desc nulls last`,
    ).span(24),
    table(
      'Charges',
      `select started_at as "Start", place as "Place", upper(charger_type) as "Kind",
        ${minutes('duration_s')} as "Minutes",
        ${round('start_battery_level')} as "From (%)",
        ${round('end_battery_level')} as "To (%)",
        ${kilo('energy_added_wh')} as "Added (kWh)",
        ${kilo('energy_drawn_wh')} as "Drawn (kWh)",
        ${kilo('max_power_w')} as "Peak (kW)",
        cost as "Cost", currency as "Currency"
      from ${CHARGES}
      order by started_at desc`,
    )
      .span(24)
      .height(14),
  ],
};
