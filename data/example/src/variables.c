#include "calc.h"

#include <stdio.h>
#include <string.h>

static Variable *find(Variables *variables, const char *name)
{
    for (size_t i = 0; i < variables->count; i++) {
        if (strcmp(variables->items[i].name, name) == 0) {
            return &variables->items[i];
        }
    }
    return NULL;
}

Fraction variables_get(Variables *variables, const char *name)
{
    const Variable *variable = find(variables, name);
    if (!variable) {
#ifdef FAULT_CRASH
        return fraction_error(variable->value.error); /* fault: crash */
#else
        return fraction_error("unknown variable");
#endif
    }
    return variable->value;
}

Fraction variables_set(Variables *variables, const char *name, Fraction value)
{
    Variable *variable = find(variables, name);
    if (!variable) {
        if (variables->count == MAX_VARIABLES) {
            return fraction_error("too many variables");
        }
        variable = &variables->items[variables->count++];
        (void)snprintf(variable->name, sizeof variable->name, "%s", name);
    }
    variable->value = value;
    return value;
}
