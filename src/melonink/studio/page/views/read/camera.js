/** Taking a picture: with a live view where the browser allows one, and else with the phone's camera app. */

import { div, h } from "../../dom.js";
import { t } from "../../strings/read.js";
import { button } from "../../widgets/controls.js";
import { toast } from "../../widgets/toast.js";

const BACK_CAMERA = { video: { facingMode: "environment", width: 1920 } };

/** @param {(files: File[]) => unknown} onFiles @param {AbortSignal} signal */
export function cameraButton(onFiles, signal) {
  const input = h("input", { type: "file", accept: "image/*", capture: "environment", hidden: true });
  const video = h("video", { autoplay: true, playsinline: true, "aria-label": t.camera });
  const shutter = button(t.shoot, shoot, { class: "primary" });
  /** @type {HTMLDialogElement} */
  const dialog = h("dialog", { class: "read-camera", "aria-label": t.camera, onclose: stop },
    video,
    div("row", shutter, button(t.cancel, () => dialog.close())));

  async function open() {
    if (!navigator.mediaDevices) return input.click(); // a phone that comes in over plain HTTP
    try {
      video.srcObject = await navigator.mediaDevices.getUserMedia(BACK_CAMERA);
    } catch {
      return toast(t.noCamera, { bad: true });
    }
    shutter.disabled = true;
    if (signal.aborted) stop();
    else dialog.showModal();
  }

  function shoot() {
    const canvas = h("canvas", { width: video.videoWidth, height: video.videoHeight });
    canvas.getContext("2d")?.drawImage(video, 0, 0);
    canvas.toBlob((blob) => blob && onFiles([new File([blob], "camera.jpg")]), "image/jpeg", 0.95);
    dialog.close();
  }

  function stop() {
    if (video.srcObject instanceof MediaStream) for (const track of video.srcObject.getTracks()) track.stop();
  }

  video.onplaying = () => (shutter.disabled = false);
  input.onchange = () => onFiles([...(input.files ?? [])]);
  signal.addEventListener("abort", stop);
  return h("div", {}, button(t.takePhoto, open, { class: "small" }), input, dialog);
}
