import { Button } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Link, Redirect } from "wouter";
import { type CatalogItem, type ItemType, workbench } from "../../api/workbench";
import { allTypes, itemTypes } from "../../components/definition/itemTypes";
import { Page, Tabs } from "../../components/Page";
import { Cell, RowLink, RowTitle } from "../../components/Row";
import { Empty, Loaded } from "../../components/States";
import { VirtualList } from "../../components/VirtualList";
import { formatAge } from "../../lib/format";
import { useNow } from "../../lib/hooks";
import { recordOf, textOf } from "../../lib/json";

const tabs = allTypes.map((name) => ({ name, label: itemTypes[name].heading }));
const keyOf = ({ name }: CatalogItem) => name;

export default function CatalogPage({ params }: { params: { kind?: string } }) {
  const kind = allTypes.find((type) => type === params.kind);
  if (!kind) return <Redirect to="/catalog/workflow" replace />;
  return (
    <Page title="Catalog" parent={{ label: "Workbench", href: "/workbench" }}>
      <Tabs base="/catalog" tabs={tabs} current={kind} />
      <Published kind={kind} />
    </Page>
  );
}

function Published({ kind }: { kind: ItemType }) {
  const { noun, heading, icon: Icon } = itemTypes[kind];
  const now = useNow(30_000);
  return (
    <Loaded query={useQuery(workbench.catalog(kind))}>
      {(entries) =>
        entries.length === 0 ? (
          <Empty icon={Icon} title={`No ${noun} is published yet`}>
            <p>Draft one in the workbench, and publish it from there.</p>
            <Button component={Link} href="/workbench">
              Go to the workbench
            </Button>
          </Empty>
        ) : (
          <VirtualList label={heading} items={entries} keyOf={keyOf} rowHeight={39}>
            {({ id, name, version, content, publishedAt }) => (
              <RowLink href={`/catalog/${kind}/${id}`}>
                <Icon className="muted" />
                <RowTitle>
                  {name} <span className="muted">{textOf(recordOf(content).description)}</span>
                </RowTitle>
                <Cell width={70} end>
                  Version {version}
                </Cell>
                <Cell width={70} wide end>
                  {formatAge(publishedAt, now)}
                </Cell>
              </RowLink>
            )}
          </VirtualList>
        )
      }
    </Loaded>
  );
}
