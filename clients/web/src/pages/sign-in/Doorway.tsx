import { Container, Group, MantineThemeProvider, Paper, Stack, Text, Title } from '@mantine/core';
import { type ReactNode, useEffect } from 'react';
import logo from '../../shell/logo.svg';

const large = { defaultProps: { size: 'lg' } };

/** Large enough for a finger on the car's screen. */
const TOUCH = {
  components: {
    TextInput: large,
    PasswordInput: large,
    Button: { defaultProps: { size: 'lg', fullWidth: true } },
  },
};

/** A page for somebody who is not signed in. */
export function Doorway({ title, children }: { title: string; children: ReactNode }) {
  useEffect(() => {
    document.title = `${title} · Voltrail`;
  }, [title]);
  return (
    <Container component="main" size={480} py="8vh">
      <Group justify="center" gap="sm" mb="lg">
        <img src={logo} width={36} height={36} alt="" />
        <Text fw={700} fz={26}>
          Voltrail
        </Text>
      </Group>
      <Paper withBorder p="lg">
        <Stack style={{ overflowWrap: 'anywhere' }}>
          <Title order={1} size="h2">
            {title}
          </Title>
          <MantineThemeProvider theme={TOUCH}>{children}</MantineThemeProvider>
        </Stack>
      </Paper>
    </Container>
  );
}
