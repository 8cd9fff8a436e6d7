import { ActionIcon, Menu } from "@mantine/core";
import { Ellipsis, type LucideIcon } from "lucide-react";
import type { ReactElement } from "react";
import { useNarrow } from "../lib/hooks";
import css from "./ActionsMenu.module.css";

interface Action {
  label: string;
  icon: LucideIcon;
  danger?: boolean;
  /** Why it cannot be done, if it cannot. */
  reason?: string | false;
  run: () => void;
}

/** It opens from a button with three dots, which is named after what it is `of`, or from any other. */
type Props = { actions: Action[] } & ({ of: string } | { button: ReactElement });

/** Things to do with something. On a phone they come as a sheet at the foot of the screen. */
export function ActionsMenu({ actions, ...opener }: Props) {
  const narrow = useNarrow();
  return (
    <Menu
      position="bottom-end"
      offset={2}
      shadow="md"
      withInitialFocusPlaceholder={false}
      classNames={{ dropdown: narrow ? css.sheet : css.menu }}
    >
      <Menu.Target>
        {"button" in opener ? (
          opener.button
        ) : (
          <ActionIcon aria-label={`Actions for ${opener.of}`}>
            <Ellipsis />
          </ActionIcon>
        )}
      </Menu.Target>
      <Menu.Dropdown>
        {actions.map(({ label, icon: Icon, danger, reason, run }) => (
          <Menu.Item
            key={label}
            className={css.item}
            data-danger={danger}
            leftSection={<Icon />}
            disabled={!!reason}
            onClick={run}
          >
            {label}
            {reason && <small>{reason}</small>}
          </Menu.Item>
        ))}
      </Menu.Dropdown>
    </Menu>
  );
}
