export function isTeslaFiHeader(columns: string[]): boolean {
  const telling = ['data_id', 'shift_state', 'charging_state', 'charge_energy_added', 'drivenumber'];
  return columns.includes('date') && telling.filter((name) => columns.includes(name)).length >= 2;
}
