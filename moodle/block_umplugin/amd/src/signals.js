// This file is part of Moodle - https://moodle.org/
//
// Moodle is free software: you can redistribute it and/or modify
// it under the terms of the GNU General Public License as published by
// the Free Software Foundation, either version 3 of the License, or
// (at your option) any later version.
//
// Moodle is distributed in the hope that it will be useful,
// but WITHOUT ANY WARRANTY; without even the implied warranty of
// MERCHANTABILITY or FITNESS FOR A PARTICULAR PURPOSE.  See the
// GNU General Public License for more details.
//
// You should have received a copy of the GNU General Public License
// along with Moodle.  If not, see <https://www.gnu.org/licenses/>.

/**
 * Reports how long a page or book was visible, and how often it was scrolled and printed. Nothing else is sent.
 *
 * @module block_umplugin/signals
 * @copyright 2027 The umplugin authors
 * @license https://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */
define([], () => ({init(endpoint, sesskey, cmid) {
    const REPORT_EVERY_MS = 60000;
    // One gesture fires many scroll events; a pause this long ends it.
    const GESTURE_GAP_MS = 400;
    // A page left open on an empty desk is not being read.
    const IDLE_AFTER_MS = 300000;

    let unsent = {milliseconds: 0, scrolls: 0, prints: 0};
    let visible = !document.hidden;
    let countedUntil = performance.now();
    let lastInput = countedUntil;
    let lastScroll = -Infinity;

    const countTime = () => {
        const now = performance.now();
        if (visible) {
            unsent.milliseconds += Math.max(0, Math.min(now, lastInput + IDLE_AFTER_MS) - countedUntil);
        }
        countedUntil = now;
        visible = !document.hidden;
    };

    const noteInput = () => {
        countTime();
        lastInput = countedUntil;
    };

    const report = () => {
        countTime();
        const {scrolls, prints} = unsent;
        const seconds = Math.floor(unsent.milliseconds / 1000);
        if (!seconds && !scrolls && !prints) {
            return;
        }
        if (navigator.sendBeacon(endpoint, new URLSearchParams({sesskey, cmid, seconds, scrolls, prints}))) {
            unsent = {milliseconds: unsent.milliseconds % 1000, scrolls: 0, prints: 0};
        }
    };

    // Captured, because some themes scroll an inner element and scroll events do not bubble.
    document.addEventListener('scroll', ({target}) => {
        // Moodle scrolls its course index by itself.
        if (!target.contains(document.querySelector('[role="main"]'))) {
            return;
        }
        noteInput();
        if (lastInput - lastScroll > GESTURE_GAP_MS) {
            unsent.scrolls++;
        }
        lastScroll = lastInput;
    }, {capture: true, passive: true});
    for (const name of ['keydown', 'pointerdown', 'pointermove']) {
        document.addEventListener(name, noteInput, {capture: true, passive: true});
    }
    window.addEventListener('beforeprint', () => {
        unsent.prints++;
        report();
    });
    document.addEventListener('visibilitychange', () => (document.hidden ? report() : noteInput()));
    window.addEventListener('pagehide', report);
    setInterval(report, REPORT_EVERY_MS);
}}));
