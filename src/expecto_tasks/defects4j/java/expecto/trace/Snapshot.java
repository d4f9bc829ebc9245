package expecto.trace;

import expecto.run.Json;
import expecto.run.Settings;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A copy of a value as JSON data: null, or an object with "class" and either "kind" and "value", or any of "fields",
 * "items" and "entries". A reference back to an enclosing object is null. So is an item that lies too deep; such a
 * field is left out.
 */
final class Snapshot {
    enum Role {
        /** Shows the fields that the method can touch, or all if it touches none and so handles the object whole. */
        ARGUMENT,
        /** Shows only the fields that the method can touch, also of a collection. */
        RECEIVER,
        /** A constructor's receiver shows all its fields, also of a collection. */
        BUILT,
        /** Shows all its own fields. */
        RESULT
    }

    static final class TooLarge extends RuntimeException {
        private static final long serialVersionUID = 1;

        TooLarge() {
            super(null, null, false, false);
        }
    }

    private static final int MAX_DEPTH = Settings.number("max-depth");
    private static final int MAX_SIZE = Settings.number("max-size");
    private static final int CHARACTERS_PER_VALUE = 10;

    private final ClassTable classes;
    private final int maxDepth;
    private final Set<Object> enclosing = Collections.newSetFromMap(new IdentityHashMap<>());
    private int size;

    private Snapshot(ClassTable classes, int maxDepth) {
        this.classes = classes;
        this.maxDepth = maxDepth;
    }

    /** A collection is never shortened, since that would make a right specification fail. The depth gives way. */
    static Object of(Object value, Role role, TracedMethod method) {
        for (int depth = MAX_DEPTH; ; depth--) {
            try {
                return new Snapshot(method.classes, depth).copy(value, role);
            } catch (TooLarge tooLarge) {
                if (depth <= 2) {
                    throw tooLarge;
                }
            }
        }
    }

    private Object copy(Object value, Role role) {
        spend(1);
        if (value == null) {
            return null;
        }
        if (value instanceof Optional) {
            return copy(((Optional<?>) value).orElse(null), role);
        }
        Class<?> type = value instanceof Enum ? ((Enum<?>) value).getDeclaringClass() : value.getClass();
        String kind = Leaves.kind(type);
        if (kind != null) {
            Object content = Leaves.content(value, kind);
            spend(content instanceof String ? ((String) content).length() / CHARACTERS_PER_VALUE : 0);
            return Json.object("class", type.getName(), "kind", kind, "value", content);
        }
        if (enclosing.size() == maxDepth || !enclosing.add(value)) {
            return null;
        }
        // The name of a lambda's class changes from run to run.
        Map<String, Object> copy = Json.object("class", type.isSynthetic() ? "lambda" : type.getTypeName());
        boolean hasContent = addContent(value, copy);
        if (!hasContent || role == Role.RECEIVER || role == Role.BUILT) {
            copy.put("fields", fields(value, role));
        }
        enclosing.remove(value);
        return copy;
    }

    private boolean addContent(Object value, Map<String, Object> copy) {
        List<Object> items = new ArrayList<>();
        try {
            if (value.getClass().isArray()) {
                for (int i = 0; i < Array.getLength(value); i++) {
                    items.add(part(Array.get(value, i)));
                }
            } else if (value instanceof Collection) {
                for (Object item : (Collection<?>) value) {
                    items.add(part(item));
                }
            } else if (value instanceof Map) {
                for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
                    items.add(Arrays.asList(part(entry.getKey()), part(entry.getValue())));
                }
            } else {
                return false;
            }
        } catch (TooLarge tooLarge) {
            throw tooLarge;
        } catch (RuntimeException midChange) {
            // A project's own collection may be unable to list itself just now. Its fields still tell its state.
            if (Leaves.inJdk(value.getClass())) {
                throw midChange;
            }
            return false;
        }
        copy.put(value instanceof Map ? "entries" : "items", items);
        return true;
    }

    private Map<String, Object> fields(Object value, Role role) {
        Map<String, Object> copies = new LinkedHashMap<>();
        Leaves.parts(value).forEach((name, part) -> copies.put(name, part(part)));
        Map<String, Field> fields = classes.fields(value.getClass());
        boolean all = role == Role.RESULT || role == Role.BUILT
                || role == Role.ARGUMENT && fields.values().stream().noneMatch(this::isTouchedMember);
        Map<Object, String> holders = new IdentityHashMap<>();
        List<String> same = new ArrayList<>();
        fields.forEach((name, field) -> {
            boolean tooDeep = enclosing.size() == maxDepth && Leaves.kind(field.getType()) == null;
            if (!tooDeep && (all || classes.touches(field))) {
                Object content = read(field, value);
                copies.put(name, copy(content, ClassTable.isOuter(field) ? Role.RECEIVER : Role.ARGUMENT));
                // Copies cannot show that two fields hold one object, and some code depends on it.
                boolean hasIdentity = content != null && Leaves.kind(content.getClass()) == null;
                if (hasIdentity && holders.putIfAbsent(content, name) != null) {
                    same.add(holders.get(content) + " == " + name);
                }
            }
        });
        if (!same.isEmpty()) {
            copies.put("_same", part(String.join(", ", same)));
        }
        return copies;
    }

    private boolean isTouchedMember(Field field) {
        return !field.isSynthetic() && classes.touches(field);
    }

    private Object part(Object value) {
        return copy(value, Role.ARGUMENT);
    }

    private static Object read(Field field, Object owner) {
        try {
            return field.get(owner);
        } catch (IllegalAccessException error) {
            throw new IllegalStateException(error);
        }
    }

    private void spend(int amount) {
        size += amount;
        if (size > MAX_SIZE) {
            throw new TooLarge();
        }
    }
}
