package lab.notices;

import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;

@Group("java.lab.example")
@Version("v1")
public class Notice extends CustomResource<Notice.Spec, Void> implements Namespaced {
  public record Spec(String text, String days) {}
}
