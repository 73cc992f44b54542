// Scene graph helpers: traversal, disposal, and a group that is rebuilt only when its source changes.

import { Group, InstancedMesh, type Material, Mesh, type Object3D, Texture } from "three";

export class CachedGroup {
  readonly root = new Group();
  private shown = "";

  show(source: unknown, build: () => Object3D[]): void {
    const key = JSON.stringify(source);
    if (key === this.shown) return;
    this.shown = key;
    for (const child of [...this.root.children]) disposeTree(child);
    for (const child of build()) this.root.add(child);
  }
}

export function meshesOf(root: Object3D): Mesh[] {
  const meshes: Mesh[] = [];
  root.traverse((node) => {
    if (node instanceof Mesh) meshes.push(node);
  });
  return meshes;
}

export function materialsOf(mesh: Mesh): Material[] {
  return [mesh.material].flat();
}

/** A material lists in `userData.textures` those that only its patched shader knows about. */
export function texturesOf(material: Material): Texture[] {
  return [...Object.values(material), ...(material.userData.textures ?? [])].filter(
    (value) => value instanceof Texture,
  );
}

/** Removes an object from the scene and frees its GPU resources, apart from what is marked as shared. */
export function disposeTree(root: Object3D): void {
  root.removeFromParent();
  for (const mesh of meshesOf(root)) {
    if (mesh instanceof InstancedMesh) mesh.dispose();
    const materials = materialsOf(mesh);
    for (const owned of [mesh.geometry, ...materials, ...materials.flatMap(texturesOf)]) {
      if (!owned.userData.shared) owned.dispose();
    }
  }
}
