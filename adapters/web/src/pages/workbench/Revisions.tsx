import { Button } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { History } from "lucide-react";
import { lazy, Suspense, useState } from "react";
import { useReadOnly } from "../../api/access";
import { api, body } from "../../api/client";
import { type Item, type Revision, workbench } from "../../api/workbench";
import { announcingFailure, useWrite } from "../../api/write";
import { Bar } from "../../components/Bar";
import { RevisionList } from "../../components/RevisionList";
import { Loaded, Loading } from "../../components/States";
import { useAddress } from "../../lib/address";
import { formatMoment } from "../../lib/format";
import { flush } from "./drafts";
import { showing } from "./showing";
import css from "./workbench.module.css";

const ContentDiff = lazy(() => import("../../components/definition/ContentDiff"));

const pageSize = 8;

interface Props {
  composition: number;
  item: Item;
}

const authorOf = ({ author, turnId, undoId }: Revision) =>
  undoId ? "Undo" : author === "ai" ? `AI, turn ${turnId?.replace(/.*@/, "")}` : "You";

export function Revisions({ composition, item }: Props) {
  const { params, href } = useAddress();
  const revisions = useQuery(workbench.revisions(composition, item.id)).data ?? [];
  const [shown, setShown] = useState(pageSize);
  return (
    <>
      <div className={css.groupTitle}>
        <h3 className="clip">Revisions of {item.name}</h3>
      </div>
      <div className={css.revisions}>
        <RevisionList
          current={params.get("revision") ?? undefined}
          revisions={revisions.slice(0, shown).map((revision) => ({
            id: String(revision.id),
            title: authorOf(revision),
            remark: formatMoment(revision.createdAt),
            tone: revision.author === "ai" ? "checking" : "quiet",
            href: href({ ...showing(item.id), revision: revision.id }),
          }))}
        />
        {revisions.length > shown && (
          <Button variant="subtle" onClick={() => setShown(shown + pageSize)}>
            Show older
          </Button>
        )}
      </div>
    </>
  );
}

/** The content of the revision before one, if there is any. */
export function useContentBefore(composition: number, item: Item, isIt: (revision: Revision) => boolean) {
  const revisions = useQuery(workbench.revisions(composition, item.id)).data;
  const index = revisions?.findIndex(isIt) ?? -1;
  const previous = index < 0 ? undefined : revisions?.[index + 1];
  const before = useQuery({ ...workbench.revision(composition, item.id, previous?.id ?? 0), enabled: !!previous });
  return { revision: revisions?.[index], before: before.data, loading: !revisions || before.isLoading };
}

/** What one revision changed, and a way back to it. */
export function RevisionView({ composition, item, revisionId }: Props & { revisionId: number }) {
  const { go } = useAddress();
  const content = useQuery(workbench.revision(composition, item.id, revisionId));
  const { revision, before, loading } = useContentBefore(composition, item, ({ id }) => id === revisionId);
  const readOnly = useReadOnly();
  const close = () => go(showing(item.id));
  const restore = useWrite(async (revisionId: number, once) => {
    await flush(composition);
    const params = { path: { id: composition, itemId: item.id, revisionId } };
    await body(api.POST("/compositions/{id}/items/{itemId}/revisions/{revisionId}/restore", { params, ...once }));
    close();
  });
  return (
    <>
      <Bar
        tone="quiet"
        icon={History}
        label="Revision"
        detail={revision && `${authorOf(revision)} · ${formatMoment(revision.createdAt)}`}
      >
        <Button onClick={close}>Close</Button>
        <Button
          variant="filled"
          disabled={readOnly || item.locked || revision?.contentRevision === item.contentRevision}
          loading={restore.isPending}
          onClick={() => restore.mutate(revisionId, announcingFailure)}
        >
          Restore
        </Button>
      </Bar>
      <Suspense fallback={<Loading />}>
        <Loaded query={content}>
          {(after) => (loading ? <Loading /> : <ContentDiff before={before} after={after} />)}
        </Loaded>
      </Suspense>
    </>
  );
}
