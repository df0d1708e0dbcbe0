package lab.notices;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import java.time.Duration;

/** Publishes each Notice as a ConfigMap. */
public class NoticeReconciler implements Reconciler<Notice> {
  // Short, so that there is always work for a fault to spoil.
  private static final Duration RESYNC_PERIOD = Duration.ofSeconds(5);

  @Override
  public UpdateControl<Notice> reconcile(Notice notice, Context<Notice> context) {
    int days = Integer.parseInt(notice.getSpec().days());
    ConfigMap published =
        new ConfigMapBuilder()
            .withNewMetadata()
            .withNamespace(notice.getMetadata().getNamespace())
            .withName(notice.getMetadata().getName())
            .endMetadata()
            .addToData("text", notice.getSpec().text())
            .addToData("days", String.valueOf(days))
            .build();
    context.getClient().resource(published).forceConflicts().serverSideApply();
    return UpdateControl.<Notice>noUpdate().rescheduleAfter(RESYNC_PERIOD);
  }
}
